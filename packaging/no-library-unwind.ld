/*
 * The libraries' unwind tables are a tenth of the static binary, and C never reads them. Without
 * them a backtrace may stop inside a library: to debug one, build with -Dstatic=false.
 */
SECTIONS {
	/DISCARD/ : {
		*libarchive.a:*(.eh_frame)
		*libbz2.a:*(.eh_frame)
		*libcrypto.a:*(.eh_frame)
		*liblzma.a:*(.eh_frame)
		*libm-*.a:*(.eh_frame)
		*libsqlite3.a:*(.eh_frame)
		*libssl.a:*(.eh_frame)
		*libyaml.a:*(.eh_frame)
		*libzstd.a:*(.eh_frame)
	}
}
INSERT BEFORE .eh_frame;
