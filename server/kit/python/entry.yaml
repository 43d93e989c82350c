build: sh build.sh # before every run
run: .venv/bin/python bot.py
files: [bot.py] # add your other modules, so that a ladder that grows sees them change
