#!/usr/bin/env bash
# Has an installed Carrel answer with a citation, and read a picture. The first argument is its command line.
# A second is a word that must be in the name of the device which runs the model.
set -euo pipefail
program=$1
device=${2:-}
picture=$(cd "$(dirname "$0")/../docs" && pwd)/screenshot.png

folder=$(mktemp -d)
trap 'cd / && rm -rf "$folder"' EXIT
cd "$folder"
export CARREL_HOME=$folder/home CARREL_MODELS=${CARREL_MODELS:-$HOME/.cache/carrel-test-models}
echo 'a passphrase for one trial' > passphrase
echo 'The deposit for the flat in Harbour Street is 1,850 euros. It is returned within thirty days.' > lease.txt
cp "$picture" picture.png

carrel() { command "$program" --json --passphrase-file passphrase "$@"; }
expect() {
  cat > result.json
  cat result.json
  jq --exit-status "$1" result.json
}

carrel model pull starter
carrel workspace create Trial > /dev/null
carrel model use starter
carrel add lease.txt
carrel ask --device 'How much is the deposit?' > answer.json 2> remarks || { cat remarks; exit 1; }
cat remarks
expect '.citations[0] | .name == "lease.txt" and (.quote | contains("1,850"))' < answer.json
grep --quiet "^The model ran on .*$device" remarks

# Only Tesseract can find a word in it.
carrel add picture.png
carrel search --mode keyword Documents | expect 'any(.results[]; .name == "picture.png")'
