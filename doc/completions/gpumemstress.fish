# fish completion for gpumemstress. It asks the program for its commands, options, formats and tests.

# The output of the program, with each folded entry on one line.
function __gpumemstress_ask
    string replace -ra '\n {8,}' '  ' -- (gpumemstress $argv | string collect)
end

# Names and groups fill the first 29 columns of the list.
function __gpumemstress_tests
    set -l kind Tests
    __fish_seen_subcommand_from bench drivers; and set kind Benchmarks
    __fish_seen_subcommand_from probe; and set kind '[^ ].*for probe'
    gpumemstress list | sed -n "/^$kind/,/^\$/{/^  [a-z]/p}" | cut -c -29 | string split -n ' '
end

# __gpumemstress_options CONDITION [COMMAND]
function __gpumemstress_options --argument-names condition
    set -l help (__gpumemstress_ask $argv[2..-1] --help)
    set -l formats (string replace -f 'Formats: ' '' -- $help)

    for entry in (string replace -rf '^  (?:-(.), |    )--(\S+) ?(\S*) +(.*)' '$1\t$2\t$3\t$4' -- $help)
        set -l part (string split \t -- $entry)
        set -l spec -l $part[2] -d $part[4]
        test -n "$part[1]"; and set -a spec -s $part[1]
        switch "$part[2] $part[3]"
            case 'format *'
                set -a spec -xa $formats
            case 'level *'
                set -a spec -xa 'quick standard thorough'
            case 'test *'
                set -a spec -xa '(__fish_complete_list , __gpumemstress_tests)'
            case '* DIR*'
                set -a spec -xa '(__fish_complete_directories)'
            case '* FILE*' '* PATH'
                set -a spec -rF
            case '* '
            case '*'
                set -a spec -x
        end
        complete -c gpumemstress -n $condition $spec
    end
    string match -q '*[OPTION]... *' -- $help[1]; and complete -c gpumemstress -n $condition -F
    string match -q '*[system|*' -- $help[1]; and complete -c gpumemstress -n $condition -a system
end

set -l entries (__gpumemstress_ask --help | sed -n '/^Commands:/,/^$/p' |
    string replace -rf '^  ([a-z]\S*).*  (.*)' '$1\t$2')
set -l commands (string split -f 1 \t -- $entries)
set -l no_command "not __fish_seen_subcommand_from $commands"

complete -c gpumemstress -f
__gpumemstress_options $no_command
for entry in $entries
    set -l part (string split \t -- $entry)
    complete -c gpumemstress -n $no_command -a $part[1] -d $part[2]
    __gpumemstress_options "__fish_seen_subcommand_from $part[1]" $part[1]
end
