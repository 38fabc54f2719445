// Debian has no libstdc++ for musl, so the musl build borrows the one made for glibc. This stands in for glibc's
// loader, which that library asks for, and has the names that it needs and musl lacks.
void abort(void);
unsigned long strtoul(const char *, char **, int);

char __libc_single_threaded = 0;
unsigned __cpu_model[4];
void __cpu_indicator_init(void) {}
unsigned long __isoc23_strtoul(const char *text, char **end, int base) { return strtoul(text, end, base); }

// Bun uses no part of the library that calls these. If that changes, it must not pass unseen.
void arc4random(void) { abort(); }
void strfromf128(void) { abort(); }
void strtof128(void) { abort(); }
void __strftime_l(void) { abort(); }
void __cxa_thread_atexit_impl(void) { abort(); }
void _dl_find_object(void) { abort(); }
