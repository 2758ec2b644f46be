project('geas', 'c',
  meson_version: '>= 1.0',
  default_options: ['c_std=gnu17', 'warning_level=2', 'debug=true', 'optimization=2'],
)

# Of the version 3.6.PATCH. An option would keep its old value in an existing build directory.
patch = 101

static = get_option('static')
sanitized = get_option('b_sanitize') != 'none'
cc = meson.get_compiler('c')

add_project_arguments(
  '-D_GNU_SOURCE', '-DSQLITE_ENABLE_PREUPDATE_HOOK',
  '-Wshadow', '-Wformat=2', '-Wno-format-nonliteral', '-Wstrict-prototypes',
  '-Wmissing-prototypes', '-Wvla', '-Wno-missing-field-initializers',
  # The proof of ownership (cloud/owned.h) rests on these being errors in every build.
  '-Werror=incompatible-pointer-types', '-Werror=nonnull',
  '-fPIE', '-fstack-protector-strong', '-ffunction-sections', '-fdata-sections',
  language: 'c',
)

# Packed relocations take a thirtieth of the space, which every start of a PIE has to read.
add_project_link_arguments(
  '-Wl,--gc-sections', '-Wl,-z,relro,-z,now',
  cc.get_supported_link_arguments('-Wl,-z,pack-relative-relocs'),
  language: 'c',
)

# Fortification needs the optimiser, and hides from ASan the calls that it replaces.
if get_option('optimization') != '0' and not sanitized
  add_project_arguments('-U_FORTIFY_SOURCE', '-D_FORTIFY_SOURCE=2', language: 'c')
endif

if sanitized
  add_project_arguments('-fno-sanitize-recover=all', language: 'c')
  # As shared libraries, GCC's two runtimes keep separate settings and UBSan ignores log_path.
  if cc.get_id() == 'gcc'
    add_project_link_arguments('-static-libasan', '-static-libubsan', language: 'c')
  endif
endif

# The oldest of each that has all that we call. Their names are pkg-config's.
floors = {
  'libssl': '3.0', 'libcrypto': '3.0', 'jansson': '2.14', 'yaml-0.1': '0.2', 'sqlite3': '3.38',
  'libarchive': '3.6', 'zlib': '1.2.11', 'libsodium': '1.0.18', 'libpcre2-8': '10.39',
}
dqlite = dependency('dqlite', version: '>= 1.11')
libuv = dependency('libuv', version: '>= 1.44')
llhttp = dependency('libllhttp', version: '>= 9.2', required: false)
http_parser = llhttp.found() ? 'llhttp' : 'http_parser'
configure_file(output: 'libraries.h', configuration: {'HAVE_LLHTTP': llhttp.found()})

libm = cc.find_library('m')
shared_libraries = [dependency('threads'), libm, dqlite, libuv, cc.find_library(http_parser)]
foreach name, floor : floors
  shared_libraries += dependency(name, version: '>= ' + floor)
endforeach

# dqlite's pkg-config file asks for a shared libuv, and forgets lz4. It took in raft at 1.17.
static_libraries = [dependency('threads')]
if static
  raft = dqlite.version().version_compare('< 1.17') ? ['raft'] : []
  foreach name : [http_parser, 'dqlite'] + raft
    static_libraries += cc.find_library(name, static: true, required: false)
  endforeach
  foreach name : ['libuv-static', 'liblz4'] + floors.keys()
    static_libraries += dependency(name, static: true, required: false)
  endforeach
  foreach library : static_libraries
    static = static and library.found()
  endforeach
  static_libraries += libm
  static = static and cc.links(
    'int main(void) { return 0; }', name: 'a static PIE', dependencies: static_libraries,
    args: ['-static-pie', '-Wl,-u,dqlite_node_start,-u,archive_read_support_format_zip,-u,SSL_new'],
  )
  if not static
    warning('Geas will be dynamically linked, and serve only the local cloud: a library has no',
            'static form. meson-logs/meson-log.txt in the build directory names it.')
  endif
endif
libraries = static ? static_libraries : shared_libraries

# tools/build reconfigures when this list changes.
list_sources = find_program('tools/list-sources')
sources = []
migrations = []
foreach source : run_command(list_sources, 'src', check: true).stdout().split()
  if source.endswith('.sql')
    migrations += source
  elif not source.endswith('/main.c')
    sources += source
  endif
endforeach

embed = find_program('tools/embed')
sources += custom_target('schema_files', input: migrations, output: 'schema_files.c',
                         command: [embed, 'schema_files', '@INPUT@'], capture: true)
whole_schema = custom_target('whole_schema', input: migrations, output: 'whole_schema.sql',
                             command: ['python3', files('tools/dump_schema.py'), '@INPUT@'],
                             capture: true)
sources += custom_target('whole_schema_files', input: whole_schema, output: 'whole_schema_files.c',
                         command: [embed, 'whole_schema_files', '@INPUT@'], capture: true)
sources += custom_target('install_files',
                         input: ['src/cloud/install/common.sh', 'src/cloud/install/install.sh',
                                 'src/cloud/install/packages.sh'],
                         output: 'install_files.c',
                         command: [embed, 'install_files', '@INPUT@'], capture: true)
sources += custom_target('sudo_files', input: 'src/cloud/local/sudo.sh', output: 'sudo_files.c',
                         command: [embed, 'sudo_files', '@INPUT@'], capture: true)
sources += custom_target('debug_files', input: 'src/cli/cmd/ssh/debug.sh', output: 'debug_files.c',
                         command: [embed, 'debug_files', '@INPUT@'], capture: true)
sources += custom_target('manual_files', input: 'src/cloud/manual/manual.sh',
                         output: 'manual_files.c',
                         command: [embed, 'manual_files', '@INPUT@'], capture: true)
sources += custom_target('container_files', input: 'src/agent/container/host.sh',
                         output: 'container_files.c',
                         command: [embed, 'container_files', '@INPUT@'], capture: true)
sources += custom_target('parts_files', input: ['src/parts/build.sh', 'src/parts/get_pip.py'],
                         output: 'parts_files.c',
                         command: [embed, 'parts_files', '@INPUT@'], capture: true)

dashboard = files(
  'web/api.js', 'web/app.js', 'web/details.js', 'web/dom.js', 'web/follower.js', 'web/frame.js',
  'web/graph.js', 'web/icon.svg', 'web/index.html', 'web/layout.js', 'web/login.js',
  'web/machines.js', 'web/model.js', 'web/pending.js', 'web/socket.js', 'web/style.css',
  'web/units.js', get_option('dagre'),
)
sources += custom_target('dashboard_files', input: dashboard, output: 'dashboard_files.c',
                         command: [embed, '--gzip', 'dashboard_files', '@INPUT@'], capture: true)

release = configure_file(output: 'release.h', configuration: {'GEAS_PATCH': patch})

includes = include_directories('src', '.')
linkage = static ? '-static-pie' : '-pie'

# Each start of geas relocates half a megabyte of tables, which would double the time of a hook
# tool. So the agent installs this small program. juju-exec runs the same code in geas itself.
hook_tool = executable('hook-tool',
  'src/hooktool/main.c', 'src/hooktool/hooktool.c', 'src/agent/host/launch.c',
  'src/agent/host/layout.c', 'src/agent/tools/frames.c',
  run_command(list_sources, 'src/base', check: true).stdout().split(),
  include_directories: includes, dependencies: libraries, link_args: [linkage, '-s'],
  override_options: ['b_sanitize=none'], build_by_default: false,
)
sources += custom_target('hook_tool_files', input: hook_tool, output: 'hook_tool_files.c',
                         command: [embed, 'hook_tool_files', '@INPUT@'], capture: true)

archive = static_library('geas', sources, include_directories: includes, dependencies: libraries,
                         pic: false, c_args: get_option('fuzz') ? ['-fsanitize=fuzzer-no-link'] : [])
core = declare_dependency(
  link_with: archive,
  include_directories: includes,
  dependencies: libraries,
  # The sanitizers need a shared libc, and start in half the time with nothing else to relocate.
  # tests/sanitizer_options.c has the wrapper.
  link_args: sanitized ? ['-no-pie', '-Wl,--wrap=executable_check_portable'] : linkage,
)

add_checksum = [find_program('tools/add-checksum'), find_program('objcopy'), '@INPUT@', '@OUTPUT@']
migration_files = files(migrations)

# Linked whole, so that two functions of one name are an error rather than a choice.
if sanitized
  executable('geas', 'src/main.c', 'tests/sanitizer_options.c', dependencies: core,
             link_whole: archive)
else
  # geas is copied to every machine, so its symbols stay behind in geas.debug, where gdb finds them.
  custom_target('geas',
    input: executable('geas.debug', 'src/main.c', dependencies: core, link_whole: archive),
    output: 'geas',
    command: add_checksum,
    build_by_default: true,
  )
endif

subdir('tests')
subdir('bench')

# What a host with no static libc would build, for the tests of what that cannot do.
executable('geas-dynamic', 'src/main.c', dependencies: testable, build_by_default: false)
