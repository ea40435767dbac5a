#!/usr/bin/python3
from benchmark.commands.fclib import main

if __name__ == "__main__":
    main()
