#!/usr/bin/python3
from validation.commands.bricks import main

if __name__ == "__main__":
    main()
