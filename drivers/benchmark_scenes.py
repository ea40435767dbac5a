#!/usr/bin/python3
from benchmark.commands.scenes import main

if __name__ == "__main__":
    main()
