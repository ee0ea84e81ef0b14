/* The names that the C library takes in the headers that generated code includes, so that a graph's
 * function cannot have them. These are glibc's, in GNU C. Each word is a pattern for fnmatch. */
#define _XOPEN_SOURCE 700

#include "names.h"

#include <fnmatch.h>
#include <string.h>

/* Each also has forms that end in f and in l. */
static const char math_functions[] =
    "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh drem erf erfc exp exp2 "
    "expm1 fabs fdim finite floor fma fmax fmin fmod frexp gamma hypot ilogb isinf isnan j0 j1 jn "
    "ldexp lgamma llrint llround log log10 log1p log2 logb lrint lround modf nan nearbyint "
    "nextafter nexttoward pow remainder remquo rint round scalb scalbln scalbn significand sin "
    "sinh sqrt tan tanh tgamma trunc y0 y1 yn ";

/* The rest of <math.h>, <stdint.h>, <stdio.h> and <omp.h>, and names that most programs use. */
static const char common_names[] =
    "FP_* HUGE_VAL* INT*_C INT*_MAX INT*_MIN UINT*_C UINT*_MAX MATH_ERR* M_[12]_* M_L[NO]* M_PI* "
    "M_SQRT* SEEK_* SIG_ATOMIC_* int[0-9_mp]*_t uint*_t *_unlocked omp_* lgamma*_r va_* BUFSIZ "
    "EOF FILE FILENAME_MAX FOPEN_MAX INFINITY L_ctermid L_tmpnam M_E NAN NULL PTRDIFF_MAX "
    "PTRDIFF_MIN P_tmpdir SIZE_MAX TMP_MAX WCHAR_MAX WCHAR_MIN WINT_MAX WINT_MIN abort abs "
    "clearerr clock ctermid div double_t dprintf exit fclose fdopen feof ferror fflush fgetc "
    "fgetpos fgets fileno float_t flockfile fmemopen fopen fpclassify fpos_t fprintf fputc fputs "
    "fread free freopen fscanf fseek fseeko fsetpos ftell ftello ftrylockfile funlockfile fwrite "
    "getc getchar getdelim getline getw index isfinite isgreater isgreaterequal isless "
    "islessequal islessgreater isnormal isunordered link math_errhandling max_align_t off_t "
    "offsetof open_memstream pclose perror popen printf ptrdiff_t putc putchar puts putw rand "
    "random read remove rename renameat rewind scanf select setbuf setbuffer setlinebuf setvbuf "
    "signal signbit signgam size_t snprintf sprintf sscanf ssize_t sync system tempnam time "
    "tmpfile tmpnam tmpnam_r ungetc vdprintf vfprintf vfscanf vprintf vscanf vsnprintf vsprintf "
    "vsscanf wait wchar_t write ";

/* What <pto/shmem.h> includes beside those. */
static const char posix_macros[] =
    "AT_* CLOCK_* FD_* F_* LOCK_* MADV_* MAP_* MCL_* MS_* O_* POSIX_* PROT_* PTHREAD_* SCHED_* "
    "STD*_FILENO S_* UTIME_* *_ENDIAN WIF* ?_OK ACCESSPERMS ALLPERMS BYTE_ORDER CLOCKS_PER_SEC "
    "DEFFILEMODE E2BIG EACCES EADDRINUSE EADDRNOTAVAIL EADV EAFNOSUPPORT EAGAIN EALREADY EBADE "
    "EBADF EBADFD EBADMSG EBADR EBADRQC EBADSLT EBFONT EBUSY ECANCELED ECHILD ECHRNG ECOMM "
    "ECONNABORTED ECONNREFUSED ECONNRESET EDEADLK EDEADLOCK EDESTADDRREQ EDOM EDOTDOT EDQUOT "
    "EEXIST EFAULT EFBIG EHOSTDOWN EHOSTUNREACH EHWPOISON EIDRM EILSEQ EINPROGRESS EINTR EINVAL "
    "EIO EISCONN EISDIR EISNAM EKEYEXPIRED EKEYREJECTED EKEYREVOKED EL2HLT EL2NSYNC EL3HLT EL3RST "
    "ELIBACC ELIBBAD ELIBEXEC ELIBMAX ELIBSCN ELNRNG ELOOP EMEDIUMTYPE EMFILE EMLINK EMSGSIZE "
    "EMULTIHOP ENAMETOOLONG ENAVAIL ENETDOWN ENETRESET ENETUNREACH ENFILE ENOANO ENOBUFS ENOCSI "
    "ENODATA ENODEV ENOENT ENOEXEC ENOKEY ENOLCK ENOLINK ENOMEDIUM ENOMEM ENOMSG ENONET ENOPKG "
    "ENOPROTOOPT ENOSPC ENOSR ENOSTR ENOSYS ENOTBLK ENOTCONN ENOTDIR ENOTEMPTY ENOTNAM "
    "ENOTRECOVERABLE ENOTSOCK ENOTSUP ENOTTY ENOTUNIQ ENXIO EOPNOTSUPP EOVERFLOW EOWNERDEAD EPERM "
    "EPFNOSUPPORT EPIPE EPROTO EPROTONOSUPPORT EPROTOTYPE ERANGE EREMCHG EREMOTE EREMOTEIO "
    "ERESTART ERFKILL EROFS ESHUTDOWN ESOCKTNOSUPPORT ESPIPE ESRCH ESRMNT ESTALE ESTRPIPE ETIME "
    "ETIMEDOUT ETOOMANYREFS ETXTBSY EUCLEAN EUNATCH EUSERS EWOULDBLOCK EXDEV EXFULL EXIT_FAILURE "
    "EXIT_SUCCESS FAPPEND FASYNC FFSYNC FNDELAY FNONBLOCK L_INCR L_SET L_XTND MB_CUR_MAX NFDBITS "
    "RAND_MAX TIMER_ABSTIME TIME_UTC WCONTINUED WEXITED WEXITSTATUS WNOHANG WNOWAIT WSTOPPED "
    "WSTOPSIG WTERMSIG WUNTRACED ";

static const char posix_names[] =
    "pthread_* posix_* sched_* timer_* clock_* *rand48 [bl]e[136][246]toh hto[bl]e[136][246] a64l "
    "access acct alarm aligned_alloc alloca arc4random arc4random_buf arc4random_uniform asctime "
    "asctime_r at_quick_exit atexit atof atoi atol atoll bcmp bcopy blkcnt_t blksize_t brk "
    "bsearch bzero caddr_t calloc chdir chmod chown chroot clearenv clockid_t close closefrom "
    "confstr cpu_set_t creat crypt ctime ctime_r daddr_t daemon daylight dev_t difftime div_t "
    "drand48_r dup dup2 dysize ecvt ecvt_r endusershell erand48_r execl execle execlp execv "
    "execve execvp explicit_bzero faccessat fchdir fchmod fchmodat fchown fchownat fcntl fcvt "
    "fcvt_r fd_mask fd_set fdatasync fexecve ffs ffsl ffsll fork fpathconf fsblkcnt_t fsfilcnt_t "
    "fsid_t fstat fstatat fsync ftruncate futimens gcvt getcwd getdomainname getdtablesize "
    "getegid getentropy getenv geteuid getgid getgroups gethostid gethostname getloadavg getlogin "
    "getlogin_r getopt getpagesize getpass getpgid getpgrp getpid getppid getsid getsubopt getuid "
    "getusershell getwd gid_t gmtime gmtime_r id_t initstate initstate_r ino_t isatty jrand48_r "
    "key_t l64a labs lchmod lchown lcong48 lcong48_r ldiv ldiv_t linkat llabs lldiv lldiv_t "
    "locale_t localtime localtime_r lockf loff_t lrand48_r lseek lstat madvise malloc mblen "
    "mbstowcs mbtowc memccpy memchr memcmp memcpy memmove memset mincore mkdir mkdirat mkdtemp "
    "mkfifo mkfifoat mknod mknodat mkstemp mkstemps mktemp mktime mlock mlockall mmap mode_t "
    "mprotect mrand48_r msync munlock munlockall munmap nanosleep nice nlink_t nrand48_r on_exit "
    "open openat optarg opterr optind optopt pathconf pause pid_t pipe pread profil pselect "
    "putenv pwrite qecvt qecvt_r qfcvt qfcvt_r qgcvt qsort quad_t quick_exit rand_r random_r "
    "readlink readlinkat realloc reallocarray realpath register_t revoke rindex rmdir rpmatch "
    "sbrk seed48 seed48_r setdomainname setegid setenv seteuid setgid sethostid sethostname "
    "setlogin setpgid setpgrp setregid setreuid setsid setstate setstate_r setuid setusershell "
    "shm_open shm_unlink sigset_t sleep socklen_t srand srand48_r srandom srandom_r st_atime "
    "st_ctime st_mtime stat stpcpy stpncpy strcasecmp strcasecmp_l strcat strchr strcmp strcoll "
    "strcoll_l strcpy strcspn strdup strerror strerror_l strerror_r strftime strftime_l strlen "
    "strncasecmp strncasecmp_l strncat strncmp strncpy strndup strnlen strpbrk strrchr strsep "
    "strsignal strspn strstr strtod strtof strtok strtok_r strtol strtold strtoll strtoq strtoul "
    "strtoull strtouq strxfrm strxfrm_l suseconds_t symlink symlinkat syscall sysconf tcgetpgrp "
    "tcsetpgrp time_t timegm timelocal timespec_get timezone truncate ttyname ttyname_r ttyslot "
    "tzname tzset u_char u_int u_int16_t u_int32_t u_int64_t u_int8_t u_long u_quad_t u_short "
    "ualarm uid_t uint ulong umask unlink unlinkat unsetenv useconds_t ushort usleep utimensat "
    "valloc vfork vhangup wcstombs wctomb ";

static bool matches_any(const char *name, const char *patterns)
{
    const list all = words_of(patterns);
    EACH (const char, pattern, all)
        if (fnmatch(pattern, name, 0) == 0)
            return true;
    return false;
}

bool is_in_libc(const char *name, bool with_posix)
{
    const size_t last = strlen(name) - 1;
    return matches_any(name, math_functions) || matches_any(name, common_names) ||
           (strchr("fl", name[last]) && matches_any(copy_of(name, last), math_functions)) ||
           (with_posix && (matches_any(name, posix_macros) || matches_any(name, posix_names)));
}
