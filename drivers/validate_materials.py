#!/usr/bin/python3
from validation.commands.materials import main

if __name__ == "__main__":
    main()
