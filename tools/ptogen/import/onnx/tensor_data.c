#define _XOPEN_SOURCE 700

#include "tensor_data.h"

#include "../../ir/shape.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_CONSTANT_GIB = 16 };
#define MAX_CONSTANT_BYTES ((int64_t)MAX_CONSTANT_GIB << 30)

const char *text_in(ProtobufCBinaryData bytes)
{
    const char *whole = bytes.len ? copy_of((const char *)bytes.data, bytes.len) : "";
    if (strlen(whole) != bytes.len)
        fatal_error(WHOLE_FILE, format("the name %s goes on after a NUL byte", quoted(whole)));
    return whole;
}

static _Noreturn void refuse_data(const char *what, const char *problem)
{
    fatal_error((place){.subject = what}, problem);
}

static int64_t count_elements(const Onnx__Tensor *t, const char *what)
{
    double count = 1, nonempty = 1;
    for (size_t k = 0; k < t->n_extents; k++) {
        if (t->extents[k] < 0)
            refuse_data(what, format("it has the negative extent %lld", (long long)t->extents[k]));
        count *= (double)t->extents[k];
        nonempty *= t->extents[k] ? (double)t->extents[k] : 1;
    }
    if (nonempty >= 0x1p41)
        refuse_data(what, "it has 2^41 elements or more");
    return (int64_t)count;
}

static const char *external_entry(const Onnx__Tensor *t, const char *key)
{
    for (size_t k = 0; k < t->n_external; k++)
        if (equal(text_in(t->external[k]->key), key))
            return text_in(t->external[k]->value);
    return NULL;
}

static int64_t external_number(const Onnx__Tensor *t, const char *key, int64_t absent,
                               const char *what)
{
    const char *written = external_entry(t, key);
    char *end = NULL;
    if (!written)
        return absent;
    const long long number = strtoll(written, &end, 10);
    if (end == written || *end || number < 0)
        refuse_data(what, format("its external data has the %s %s, which is no count of bytes", key,
                                 quoted(written)));
    return number;
}

/* A model may name only files below its own folder. Links are followed, as the Hugging Face cache
 * is made of them. */
static const char *external_path(const data_source *from, const Onnx__Tensor *t, const char *what)
{
    const char *location = external_entry(t, "location");
    if (!location || !*location)
        refuse_data(what, "its data is external, but it names no file");
    if (*location == '/' || strstr(format("/%s/", location), "/../"))
        refuse_data(what, format("its external data is in %s, but that must be a relative path "
                                 "with no '..'",
                                 quoted(location)));
    if (!from->folder)
        refuse_data(what, format("its external data is in %s, beside the model; give the model as "
                                 "a file, not on standard input",
                                 quoted(location)));
    return format("%s%s", from->folder, location);
}

static bool read_part(const char *path, int64_t offset, void *to, int64_t bytes)
{
    FILE *file = fopen(path, "rb");
    const bool is_read = file && fseeko(file, (off_t)offset, SEEK_SET) == 0 &&
                         fread(to, 1, (size_t)bytes, file) == (size_t)bytes;
    if (file)
        (void)fclose(file);
    return is_read;
}

static const void *external_data(const data_source *from, const Onnx__Tensor *t, int64_t bytes,
                                 const char *what)
{
    const char *path = external_path(from, t, what);
    const char *file = format("its external data, in %s,", quoted(external_entry(t, "location")));
    const int64_t offset = external_number(t, "offset", 0, what);
    char start[sizeof LFS_POINTER] = "";
    struct stat found;
    if (stat(path, &found) != 0)
        refuse_data(what, format("%s cannot be read: %s", file, strerror(errno)));
    if (!S_ISREG(found.st_mode))
        refuse_data(what, format("%s is not a plain file", file));
    if (read_part(path, 0, start, sizeof start - 1) && equal(start, LFS_POINTER))
        refuse_data(what, format("%s is " LFS_ADVICE, file));
    const int64_t length = external_number(t, "length", bytes, what);
    if (length != bytes)
        refuse_data(what, format("%s has the wrong size: %lld bytes, where its shape needs %lld",
                                 file, (long long)length, (long long)bytes));
    if (offset > found.st_size || bytes > found.st_size - offset)
        refuse_data(what,
                    format("%s is cut short: it needs %lld bytes from offset %lld, but the "
                           "file has %lld",
                           file, (long long)bytes, (long long)offset, (long long)found.st_size));
    void *data = allocate((size_t)bytes);
    if (!read_part(path, offset, data, bytes))
        refuse_data(what, format("%s cannot be read: %s", file, strerror(errno)));
    return data;
}

/* Elements in a list of numbers, each of which may be wider than the dtype. */
typedef struct {
    const void *numbers;
    size_t count, width;
} typed_field;

static typed_field field_for(const Onnx__Tensor *t, dtype dt)
{
    switch (dt) {
    case DT_f32: return (typed_field){t->floats, t->n_floats, sizeof *t->floats};
    case DT_f64: return (typed_field){t->doubles, t->n_doubles, sizeof *t->doubles};
    case DT_i64: return (typed_field){t->longs, t->n_longs, sizeof *t->longs};
    case DT_u32:
    case DT_u64: return (typed_field){t->unsigneds, t->n_unsigneds, sizeof *t->unsigneds};
    default: return (typed_field){t->narrow, t->n_narrow, sizeof *t->narrow};
    }
}

/* Like raw data, this takes the host to be little-endian. */
static const void *typed_data(const Onnx__Tensor *t, dtype dt, int64_t count, const char *what)
{
    const typed_field field = field_for(t, dt);
    const size_t width = (size_t)dtype_bytes(dt);
    if (field.count != (size_t)count)
        refuse_data(what, format("its data has the wrong size: %zu elements, where its shape "
                                 "needs %lld",
                                 field.count, (long long)count));
    char *data = allocate(field.count * width);
    for (size_t k = 0; k < field.count; k++)
        memcpy(data + k * width, (const char *)field.numbers + k * field.width, width);
    return data;
}

const onnx_value *read_constant(data_source *from, const Onnx__Tensor *t, const char *what)
{
    const dtype dt = onnx_dtype(t->type);
    onnx_value *v = NEW(onnx_value);
    *v = (onnx_value){.name = text_in(t->name),
                      .type = t->type,
                      .has_shape = true,
                      .extents = {(int)t->n_extents, t->extents}};
    if (dt == DT_none || t->n_extents > MAX_RANK)
        return v;
    const int64_t count = count_elements(t, what), bytes = count * dtype_bytes(dt);
    if (t->is_external && from->constant_bytes + bytes > MAX_CONSTANT_BYTES)
        refuse_data(what, format("with it the weights pass the limit of %d GiB", MAX_CONSTANT_GIB));
    if (!t->is_external && t->raw.len && t->raw.len != (size_t)bytes)
        refuse_data(what, format("its data has the wrong size: %zu bytes, where its shape needs "
                                 "%lld",
                                 t->raw.len, (long long)bytes));
    v->data = t->is_external ? external_data(from, t, bytes, what)
              : t->raw.len   ? t->raw.data
                             : typed_data(t, dt, count, what);
    from->constant_bytes += bytes;
    return v;
}
