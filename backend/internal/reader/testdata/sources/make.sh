#!/bin/sh
# Makes the files in the folder above from these sources. It needs LibreOffice and poppler-utils.
set -e
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
save() { soffice "-env:UserInstallation=file://$work/profile" --headless --convert-to "$2" --outdir "${3:-..}" "$1"; }
save report.fodt docx
save report.fodt html
save report.fodt 'pdf:writer_pdf_Export:{"ExportFormFields":{"type":"boolean","value":"true"}}'
save sales.fods xlsx
save sales.fods csv
save talk.fodp pptx
save talk.fodp 'pdf:impress_pdf_Export:{"EncryptFile":{"type":"boolean","value":"true"},"DocumentOpenPassword":{"type":"string","value":"quince"}}' "$work"
mv "$work/talk.pdf" ../locked.pdf
pdftoppm -r 50 -gray -png -singlefile ../report.pdf "$work/scan"
save "$work/scan.png" pdf
