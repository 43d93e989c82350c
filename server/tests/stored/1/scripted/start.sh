. ./style.sh
exec unruly --play "$STYLE"
