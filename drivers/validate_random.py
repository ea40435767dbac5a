#!/usr/bin/python3
from validation.commands.random_scenes import main

if __name__ == "__main__":
    main()
