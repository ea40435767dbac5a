#!/usr/bin/python3
from validation.commands.granular import main

if __name__ == "__main__":
    main()
