# Sets up .venv, and does nothing while requirements.txt stays as it is. `arena run` calls it.
set -e
cmp -s requirements.txt .venv/requirements.txt && exit
python3 -m venv .venv
.venv/bin/python -m pip install --quiet --disable-pip-version-check --requirement requirements.txt
cp requirements.txt .venv
