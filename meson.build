project('geas', 'c',
  meson_version: '>= 1.0',
  default_options: ['c_std=gnu17', 'warning_level=2', 'werror=true', 'buildtype=debugoptimized'],
)

static = get_option('static')
cc = meson.get_compiler('c')

add_project_arguments(
  '-D_GNU_SOURCE', '-DSQLITE_ENABLE_PREUPDATE_HOOK',
  '-Wshadow', '-Wformat=2', '-Wno-format-nonliteral', '-Wstrict-prototypes',
  '-Wmissing-prototypes', '-Wvla', '-Wno-missing-field-initializers',
  '-fstack-protector-strong', '-ffunction-sections', '-fdata-sections',
  language: 'c',
)

libraries = [
  dependency('threads'),
  cc.find_library(static ? 'uv_a' : 'uv', static: static),
  cc.find_library('http_parser', static: static),
]
foreach name : ['libssl', 'libcrypto', 'jansson', 'yaml-0.1', 'sqlite3', 'libarchive', 'zlib']
  libraries += dependency(name, static: static)
endforeach
libraries += cc.find_library('m')

# The Makefile reconfigures when this list changes.
list_sources = find_program('tools/list-sources')
parts = ['base', 'spec', 'net', 'store', 'model', 'cloud', 'api', 'controller', 'agent',
         'hooktool', 'cli']
sources = []
foreach part : parts
  sources += run_command(list_sources, 'src' / part, check: true).stdout().split()
endforeach

release = configure_file(output: 'release.h',
                         configuration: {'GEAS_PATCH': get_option('patch')})

includes = include_directories('src', '.')
core = declare_dependency(
  link_with: static_library('geas', sources, include_directories: includes,
                            dependencies: libraries, pic: false),
  include_directories: includes,
  dependencies: libraries,
  link_args: ['-Wl,--gc-sections', '-no-pie'] + (static ? ['-static'] : []),
)

executable('geas', 'src/main.c', dependencies: core, install: true)

subdir('tests')
