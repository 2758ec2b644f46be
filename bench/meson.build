programs = []
foreach name : ['empty', 'stopwatch']
  programs += executable(name, name + '.c', link_args: ['-static', '-no-pie'],
                         build_by_default: false)
endforeach
alias_target('bench-programs', programs)
