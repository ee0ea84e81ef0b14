/* Ordinary words that system headers take as macros. No header of pto may use one as a name. */

/* <windows.h> */
#define near
#define far
#define pascal
#define cdecl
#define small char
#define hyper long long
#define interface struct
#define IN
#define OUT
#define OPTIONAL
#define CONST const
#define VOID void
#define PURE
#define THIS void
#define ERROR 0
#define TRUE 1
#define FALSE 0
#define INFINITE 0xffffffff
#define DELETE 0x10000
#define IGNORE 0
#define ABSOLUTE 1
#define RELATIVE 2
#define DIFFERENCE 11
#define grp1 0x430
#define grp2 0x431
#define lst1 0x460
#define lst2 0x461
#define rad1 0x420
#define rad2 0x421
#define scr1 0x490
#define scr2 0x491
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))

/* The C library, POSIX, and gcc's own */
#define I 1.0if
#define complex _Complex
#define imaginary _Imaginary
#define noreturn _Noreturn
#define B0 0
#define HZ 100
#define linux 1
#define unix 1
#define i386 1
#define sun 1
#define major(device) ((device) >> 8)
#define minor(device) ((device)&255)
#define howmany(x, y) (((x) + (y)-1) / (y))
#define roundup(x, y) (howmany(x, y) * (y))
#define MIN(a, b) min(a, b)
#define MAX(a, b) max(a, b)
