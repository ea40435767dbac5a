#!/usr/bin/python3
from validation.commands.statics import main

if __name__ == "__main__":
    main()
