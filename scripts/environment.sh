# Sourced by the other scripts. Goes to the checkout and puts its .venv on PATH, first installing the
# project there if the requirements have changed. Set `extras` beforehand to install those too.
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

if [[ ! -x .venv/bin/uv ]]; then
  for python in ${PYTHON:-python3 python3.13 python3.12 python3.11} ""; do
    [[ $python ]] || { echo "error: Rhetoric needs Python 3.11, 3.12 or 3.13; install one, or name it in PYTHON" >&2; exit 1; }
    "$python" -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))' 2> /dev/null && break
  done
  "$python" -m venv .venv
  .venv/bin/python -m pip install --quiet --disable-pip-version-check uv
fi
export VIRTUAL_ENV=$PWD/.venv PATH=$PWD/.venv/bin:$PATH

stamp=.venv/installed-$(cat pyproject.toml constraints.txt | cksum | cut -d' ' -f1)-${extras:-}
if [[ ! -f $stamp ]]; then
  echo "Installing Rhetoric in .venv" >&2
  # Without compiled bytecode every start takes twice as long.
  uv pip install --quiet --compile-bytecode --constraint constraints.txt --editable ".${extras:+[$extras]}"
  python -m compileall -q rhetoric ssn_jax chiasmus repetition
  touch "$stamp"
fi
