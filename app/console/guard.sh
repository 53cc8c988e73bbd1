# Arguments: the terminal's settings before and in raw mode, and what leaves our modes.
# The terminal is descriptor 3. A line of input means that OSagent has put it right itself.
trap '' HUP INT QUIT TERM TTOU TSTP
read -r _ && exit
printf '%s\r\n' "$3"
# A shell that has already set the terminal its own way is left to it.
[ "$(stty -g <&3)" = "$2" ] && stty "$1" <&3
