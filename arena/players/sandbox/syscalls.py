"""Linux system calls by name, with their numbers on x86-64 and on ARM64 (if it has them)."""

HARMLESS = """
    read:0:63 write:1:64 readv:19:65 writev:20:66 pread64:17:67 pwrite64:18:68 preadv:295:69
    pwritev:296:70 lseek:8:62 creat:85: close:3:57 copy_file_range:326:285 llistxattr:195:12
    dup:32:23 dup2:33: dup3:292:24 pipe:22: pipe2:293:59 sendfile:40:71 stat:4: fstat:5:80
    lstat:6: newfstatat:262:79 statx:332:291 statfs:137:43 fstatfs:138:44 access:21:
    faccessat:269:48 faccessat2:439:439 readlink:89: readlinkat:267:78 getdents:78:
    getdents64:217:61 getcwd:79:17 chdir:80:49 fchdir:81:50 mkdir:83: mkdirat:258:34 rmdir:84:
    unlink:87: unlinkat:263:35 rename:82: renameat:264:38 renameat2:316:276 ftruncate:77:46
    fsync:74:82 fdatasync:75:83 fadvise64:221:223 umask:95:166 getxattr:191:8 lgetxattr:192:9
    fgetxattr:193:10 listxattr:194:11 flistxattr:196:13 brk:12:214 munmap:11:215 mremap:25:216
    mprotect:10:226 madvise:28:233 msync:26:227 mincore:27:232 membarrier:324:283
    pkey_alloc:330:289 pkey_free:331:290 pkey_mprotect:329:288 get_mempolicy:239:236 poll:7:
    ppoll:271:73 select:23: pselect6:270:72 epoll_create:213: epoll_create1:291:20
    epoll_ctl:233:21 epoll_wait:232: epoll_pwait:281:22 epoll_pwait2:441:441 eventfd2:290:19
    timerfd_create:283:85 timerfd_settime:286:86 sendto:44:206 recvfrom:45:207 recvmsg:47:212
    shutdown:48:210 getsockname:51:204 getsockopt:55:209 futex:202:98 set_robust_list:273:99
    set_tid_address:218:96 rseq:334:293 arch_prctl:158: sched_yield:24:124
    sched_getaffinity:204:123 sched_getparam:143:121 sched_getscheduler:145:120
    sched_get_priority_max:146:125 sched_get_priority_min:147:126 getcpu:309:168 exit:60:93
    exit_group:231:94 wait4:61:260 restart_syscall:219:128 rt_sigaction:13:134
    rt_sigprocmask:14:135 rt_sigreturn:15:139 rt_sigsuspend:130:133 rt_sigtimedwait:128:137
    rt_sigpending:127:136 sigaltstack:131:132 pause:34: alarm:37: setitimer:38:103
    getitimer:36:102 nanosleep:35:101 clock_nanosleep:230:115 clock_gettime:228:113
    clock_getres:229:114 gettimeofday:96:169 time:201: times:100:153 getrusage:98:165
    getrlimit:97:163 getrandom:318:278 sysinfo:99:179 uname:63:160 getpid:39:172 getppid:110:173
    gettid:186:178 getuid:102:174 geteuid:107:175 getgid:104:176 getegid:108:177 getgroups:115:158
    getresuid:118:148 getresgid:120:150 getpgrp:111: capget:125:90 getpgid:121:155 getsid:124:156
    getpriority:140:141 getpeername:52:205
"""
"""These reach only the process itself, or files as far as Landlock allows."""

CONDITIONAL = """
    mmap:9:222 clone:56:220 clone3:435:435 kill:62:129 tgkill:234:131 prlimit64:302:261
    prctl:157:167 ioctl:16:29 fcntl:72:25 socketpair:53:199 execve:59:221 open:2: openat:257:56
    close_range:436:436 flock:73:32 fallocate:285:47 utimensat:280:88
"""

MODES_AND_OWNERS = """
    chmod:90: fchmod:91:52 fchmodat:268:53 fchmodat2:452:452 chown:92: fchown:93:55 lchown:94:
    fchownat:260:54
"""
"""Never carried out: Landlock does not cover them, by path or by descriptor."""

ARCHITECTURES = {"x86_64": (1, 0xC000003E), "aarch64": (2, 0xC00000B7)}
"""For each machine: its column in the tables above, and its AUDIT_ARCH value."""


def numbers(table: str, machine: str) -> dict[str, int]:
    column = ARCHITECTURES[machine][0]
    rows = [entry.split(":") for entry in table.split()]
    return {row[0]: int(row[column]) for row in rows if row[column]}
