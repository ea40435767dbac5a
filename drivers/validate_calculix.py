#!/usr/bin/python3
from validation.commands.calculix import main

if __name__ == "__main__":
    main()
