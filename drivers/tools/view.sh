#!/usr/bin/env bash
# Opens a run's results in ParaView, with the first view that paraview_macro.py sets up.
set -euo pipefail

usage() {
  cat <<'END'
Usage: cairn-view DIR [PICTURE]

Opens the results in DIR in ParaView, at their last frame and coloured by stress. With PICTURE, it
saves that view as a PNG file and opens no window, and where there is no display it uses xvfb-run.
ParaView's paraview, or for a picture its pvbatch, must be on the PATH.
END
}

refuse() {
  printf 'cairn-view: error: %s\n' "$*" >&2
  exit 2
}

case ${1:-} in -h | --help) usage && exit ;; esac
(($# == 1 || $# == 2)) || refuse "give the folder of a run. See 'cairn-view --help'."

folder=${1%results.pvd}
[[ -f ${folder:=.}/results.pvd ]] ||
  refuse "$folder holds no results.pvd. Name the --output of a run whose Output/Formats has VTK."
program=paraview
if (($# == 2)); then program=pvbatch; fi
command -v $program >/dev/null || refuse "$program is not on the PATH. Install ParaView, or use cairn-render."

# ParaView passes no arguments to a script that it starts with.
CAIRN_RESULTS=$(readlink -f -- "$folder")/results.pvd
export CAIRN_RESULTS CAIRN_PICTURE=${2:-}
macro=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/paraview_macro.py
(($# == 2)) || exec paraview --script="$macro"
if [[ -z ${DISPLAY:-} ]] && command -v xvfb-run >/dev/null; then
  # ParaView connects twice, and a server that resets in between turns it away.
  exec xvfb-run -a -s '-noreset -screen 0 1280x1024x24' pvbatch "$macro"
fi
exec pvbatch "$macro"
