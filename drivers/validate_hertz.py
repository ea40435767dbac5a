#!/usr/bin/python3
from validation.commands.hertz import main

if __name__ == "__main__":
    main()
