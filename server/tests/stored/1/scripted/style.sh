STYLE=call
