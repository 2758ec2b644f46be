targets = files('targets.c', 'archives.c', 'protocol.c', 'query.c')

test('fuzz corpus',
  executable('replay', 'replay.c', targets, build_by_default: false, dependencies: testable),
  args: meson.current_source_dir() / 'corpus',
  suite: 'unit',
)

if get_option('fuzz')
  executable('fuzz', 'libfuzzer.c', targets, build_by_default: false, dependencies: testable,
             link_args: ['-fsanitize=fuzzer', '-no-pie'])
endif
