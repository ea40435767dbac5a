#!/usr/bin/python3
from validation.commands.parallel import main

if __name__ == "__main__":
    main()
