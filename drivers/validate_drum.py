#!/usr/bin/python3
from validation.commands.drum import main

if __name__ == "__main__":
    main()
