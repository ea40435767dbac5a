#!/usr/bin/python3
from benchmark.commands.lammps import main

if __name__ == "__main__":
    main()
