#!/usr/bin/python3
from benchmark.commands.spheres import main

if __name__ == "__main__":
    main()
