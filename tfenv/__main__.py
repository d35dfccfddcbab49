"""Makes `python -m tfenv` the same as `tfenv`."""

from tfenv.cli import main

if __name__ == "__main__":
    main()
