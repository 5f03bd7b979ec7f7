# offers.zsh FOLDER LINE: what zsh offers at the end of LINE, with the completions in FOLDER.
# zsh completes only in its line editor, so this types the line and a tab into a terminal.
zmodload zsh/zpty
cat >.zshrc <<'END'
fpath=($FOLDER $fpath)
autoload compinit && compinit -u -d $ZDOTDIR/.zcompdump
compadd() {
	local -a matches
	if (( ! ${@[(I)-[ADO]]} )); then
		builtin compadd -O matches "$@"
		print -rl -- $matches >>$ZDOTDIR/.offers
	fi
	builtin compadd "$@"
}
complete-and-exit() { zle complete-word; kill -KILL $$ }
zle -N complete-and-exit
bindkey '^I' complete-and-exit
END
: >.offers
export FOLDER=$1 ZDOTDIR=$PWD TERM=vt100
zpty shell zsh -d -i
zpty -w -n shell "$2"$'\t'
zpty -r shell >/dev/null
grep . .offers
