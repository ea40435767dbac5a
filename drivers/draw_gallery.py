#!/usr/bin/python3
from gallery.draw import main

if __name__ == "__main__":
    main()
