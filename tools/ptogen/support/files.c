#define _XOPEN_SOURCE 700

#include "files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file beside the one that it will replace. */
typedef struct {
    const char *path, *target;
} draft;

bool is_ordinary_file(const char *path)
{
    struct stat found;
    return path && (stat(path, &found) != 0 || S_ISREG(found.st_mode));
}

bool is_link(const char *path)
{
    struct stat found;
    return lstat(path, &found) == 0 && S_ISLNK(found.st_mode);
}

const char *file_name_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool is_one_inode(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static const char *folder_of(const char *path)
{
    return format("%.*s.", (int)(file_name_of(path) - path), path);
}

bool is_one_file(const char *a, const char *b)
{
    return is_ordinary_file(a) && is_ordinary_file(b) &&
           (is_one_inode(a, b) ||
            (equal(file_name_of(a), file_name_of(b)) && is_one_inode(folder_of(a), folder_of(b))));
}

static bool write_and_close(FILE *file, const list *content)
{
    bool written = true;
    if (!file)
        return false;
    EACH (byte_run, run, *content)
        written = written && fwrite(run->data, 1, run->bytes, file) == run->bytes;
    const int cause = errno;
    if (fclose(file) != 0)
        return false;
    errno = cause;
    return written;
}

static bool write_draft(const output_file *f, draft *d)
{
    struct stat old;
    const mode_t mask = umask(0);
    umask(mask);
    const mode_t mode = stat(f->path, &old) == 0 ? old.st_mode & 0777 : 0666 & ~mask;
    char *resolved = realpath(f->path, NULL);
    d->target = format("%s", resolved ? resolved : f->path);
    free(resolved);
    char *path = (char *)format("%s.XXXXXX", d->target);
    const int descriptor = mkstemp(path);
    if (descriptor < 0)
        return false;
    d->path = path;
    return fchmod(descriptor, mode) == 0 && write_and_close(fdopen(descriptor, "w"), &f->content);
}

/* What is sent to a device cannot be taken back, so it goes after the drafts. */
static const output_file *write_and_rename(const output_file *files, int count, draft *drafts)
{
    for (int k = 0; k < count; k++)
        if (is_ordinary_file(files[k].path) && !write_draft(&files[k], &drafts[k]))
            return &files[k];
    for (int k = 0; k < count; k++)
        if (!drafts[k].path &&
            !write_and_close(files[k].path ? fopen(files[k].path, "w") : stdout, &files[k].content))
            return &files[k];
    for (int k = 0; k < count; k++) {
        if (drafts[k].path && rename(drafts[k].path, drafts[k].target) != 0)
            return &files[k];
        drafts[k].path = NULL;
    }
    return NULL;
}

const output_file *write_files(const output_file *files, int count)
{
    draft *drafts = allocate((size_t)count * sizeof(draft));
    const output_file *failed = write_and_rename(files, count, drafts);
    const int cause = errno;
    for (int k = 0; k < count; k++)
        if (drafts[k].path)
            unlink(drafts[k].path);
    errno = cause;
    return failed;
}
