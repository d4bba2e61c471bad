/* A stand-in for NVIDIA's driver: it keeps contexts and memory, and executes no kernel.
 *
 * It refuses what the real one refuses: a call with no context, a copy outside an allocation, an
 * impossible launch, and everything in a forked child. `stand_in.py` lists its settings. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    OK = 0, INVALID_VALUE = 1, OUT_OF_MEMORY = 2, NOT_INITIALIZED = 3, NO_DEVICE = 100,
    INVALID_DEVICE = 101, INVALID_IMAGE = 200, INVALID_CONTEXT = 201, INVALID_HANDLE = 400,
    NOT_SUPPORTED = 801,
};
enum { MOST_DEVICES = 8, MOST_CONTEXTS = 64 };
static const size_t CAPACITY = (size_t)4 << 30;

typedef uintptr_t handle;
typedef struct block { struct block *next; handle address; size_t size; int device; } block;

static pid_t started_in;
static int devices, capabilities[MOST_DEVICES];
static const handle disguise = (handle)1 << 52; /* added to a device address, so that the host faults on it */
static handle last_handle = 0x1000;
static block *blocks;
static size_t allocated;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static __thread handle contexts[MOST_CONTEXTS]; /* a context is its device's index plus 1 */
static __thread int depth;

#define REQUIRE(condition, error) if (!(condition)) return error
#define STARTED REQUIRE(started_in == getpid(), NOT_INITIALIZED)
#define IN_CONTEXT STARTED; REQUIRE(depth, INVALID_CONTEXT)
#define ON_DEVICE(index) STARTED; REQUIRE(0 <= (index) && (index) < devices, INVALID_DEVICE)
#define CURRENT ((int)contexts[depth - 1] - 1)
#define GIVE(target, value) return *(target) = (value), OK

/* What the tests read and set. */

char journal[1 << 16];
int64_t arguments[16];
int arguments_wanted, live_events;
int context_depth(void) { return depth; }
size_t allocated_bytes(void) { return allocated; }

static int note(const char *format, ...) {
    va_list values;
    va_start(values, format);
    pthread_mutex_lock(&lock);
    size_t used = strlen(journal);
    vsnprintf(journal + used, sizeof journal - used, format, values);
    pthread_mutex_unlock(&lock);
    va_end(values);
    return OK;
}

static handle new_handle(void) { return __atomic_add_fetch(&last_handle, 16, __ATOMIC_RELAXED); }

static const char *setting(const char *name, const char *usual) {
    return getenv(name) ? getenv(name) : usual;
}

/* The driver and its devices. */

static int unsupported(void) { return NOT_SUPPORTED; }

/* cuda-core wants every function to exist, even those that it never calls. */
int cuGetProcAddress_v2(const char *name, void **function, int version, uint64_t flags, int *missing) {
    *function = dlsym(dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD), name);
    if (!*function) *function = unsupported;
    if (missing) *missing = 0;
    return OK;
}

int cuDriverGetVersion(int *version) { GIVE(version, atoi(setting("STAND_IN_VERSION", "13000"))); }
int cuGetErrorName(int error, const char **name) { GIVE(name, "an error of the stand-in"); }
int cuGetErrorString(int error, const char **text) { return cuGetErrorName(error, text); }

int cuInit(unsigned flags) {
    if (!started_in) {
        char *rest = (char *)setting("STAND_IN_GPUS", "80");
        while (*rest && devices < MOST_DEVICES) capabilities[devices++] = strtol(rest, &rest, 10);
        REQUIRE(devices, NO_DEVICE);
        started_in = getpid();
    }
    STARTED;
    return OK;
}

int cuDeviceGetCount(int *count) { STARTED; GIVE(count, devices); }
int cuDeviceGet(int *device, int index) { ON_DEVICE(index); GIVE(device, index); }
int cuDeviceGetUuid(char *uuid, int device) { ON_DEVICE(device); memset(uuid, device, 16); return OK; }

int cuDeviceGetName(char *name, int length, int device) {
    ON_DEVICE(device);
    snprintf(name, length, "Stand-in %d", capabilities[device]);
    return OK;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
    enum { MULTIPROCESSORS = 16, MAJOR = 75, MINOR = 76 };
    ON_DEVICE(device);
    if (attribute == MULTIPROCESSORS) GIVE(value, 108);
    int capability = capabilities[device];
    GIVE(value, attribute == MAJOR ? capability / 10 : attribute == MINOR ? capability % 10 : 0);
}

/* Contexts: a stack for each thread. */

int cuDevicePrimaryCtxRetain(handle *context, int device) { ON_DEVICE(device); GIVE(context, device + 1); }
int cuDevicePrimaryCtxRelease(int device) { ON_DEVICE(device); return OK; }
int cuCtxGetCurrent(handle *context) { STARTED; GIVE(context, depth ? contexts[depth - 1] : 0); }
int cuCtxGetDevice(int *device) { IN_CONTEXT; GIVE(device, CURRENT); }
int cuCtxSynchronize(void) { IN_CONTEXT; return note("synchronize device=%d\n", CURRENT); }

int cuCtxPushCurrent(handle context) {
    ON_DEVICE((int)context - 1);
    REQUIRE(depth < MOST_CONTEXTS, OUT_OF_MEMORY);
    contexts[depth++] = context;
    return OK;
}

int cuCtxPopCurrent(handle *context) {
    IN_CONTEXT;
    depth--;
    if (context) *context = contexts[depth];
    return OK;
}

int cuCtxSetCurrent(handle context) {
    STARTED;
    if (depth) depth--;
    return context ? cuCtxPushCurrent(context) : OK;
}

/* Memory. */

/* The device of the allocation that holds all these bytes, or -1. */
static int device_of(handle address, size_t size) {
    pthread_mutex_lock(&lock);
    block *each = blocks;
    while (each && !(each->address <= address && address + size <= each->address + each->size))
        each = each->next;
    int device = each ? each->device : -1;
    pthread_mutex_unlock(&lock);
    return device;
}

int cuMemGetInfo(size_t *left, size_t *total) { IN_CONTEXT; *left = CAPACITY - allocated; GIVE(total, CAPACITY); }

int cuMemAlloc(handle *address, size_t size) {
    IN_CONTEXT;
    REQUIRE(size, INVALID_VALUE);
    void *memory;
    REQUIRE(size <= CAPACITY - allocated && !posix_memalign(&memory, 256, size), OUT_OF_MEMORY);
    block *made = malloc(sizeof *made);
    pthread_mutex_lock(&lock);
    *made = (block){blocks, (handle)memory + disguise, size, CURRENT};
    blocks = made;
    allocated += size;
    pthread_mutex_unlock(&lock);
    GIVE(address, made->address);
}

int cuMemFree(handle address) {
    IN_CONTEXT;
    pthread_mutex_lock(&lock);
    block **link = &blocks;
    while (*link && (*link)->address != address) link = &(*link)->next;
    block *found = *link;
    if (found) *link = found->next, allocated -= found->size;
    pthread_mutex_unlock(&lock);
    REQUIRE(found, INVALID_VALUE);
    free((void *)(address - disguise));
    free(found);
    return OK;
}

int cuPointerGetAttribute(int *value, int attribute, handle address) {
    enum { DEVICE_ORDINAL = 9 };
    STARTED;
    REQUIRE(attribute == DEVICE_ORDINAL && device_of(address, 1) >= 0, INVALID_VALUE);
    GIVE(value, device_of(address, 1));
}

static int copy(handle dst, int to_device, handle src, int from_device, size_t size) {
    IN_CONTEXT;
    REQUIRE(size, OK);
    REQUIRE(!to_device || device_of(dst, size) >= 0, INVALID_VALUE);
    REQUIRE(!from_device || device_of(src, size) >= 0, INVALID_VALUE);
    memmove((void *)(dst - to_device * disguise), (void *)(src - from_device * disguise), size);
    return OK;
}

int cuMemcpyHtoD(handle dst, handle src, size_t size) { return copy(dst, 1, src, 0, size); }
int cuMemcpyDtoH(handle dst, handle src, size_t size) { return copy(dst, 0, src, 1, size); }
int cuMemcpyHtoDAsync(handle dst, handle src, size_t size, handle stream) { return copy(dst, 1, src, 0, size); }
int cuMemcpyDtoDAsync(handle dst, handle src, size_t size, handle stream) { return copy(dst, 1, src, 1, size); }

int cuMemcpyPeer(handle dst, handle to, handle src, handle from, size_t size) {
    REQUIRE(!size || (device_of(dst, size) + 1 == (int)to && device_of(src, size) + 1 == (int)from), INVALID_VALUE);
    return copy(dst, 1, src, 1, size);
}

/* Streams and events. */

int cuStreamCreate(handle *stream, unsigned flags) { IN_CONTEXT; GIVE(stream, new_handle()); }
int cuStreamDestroy(handle stream) { STARTED; return OK; }
int cuStreamGetCtx(handle stream, handle *context) { IN_CONTEXT; return cuCtxGetCurrent(context); }
int cuStreamSynchronize(handle stream) { IN_CONTEXT; return note("synchronize stream=%lu\n", stream); }
int cuEventSynchronize(handle event) { STARTED; return OK; }
int cuEventElapsedTime(float *milliseconds, handle start, handle end) { STARTED; GIVE(milliseconds, 1); }

int cuEventCreate(handle *event, unsigned flags) {
    IN_CONTEXT;
    __atomic_add_fetch(&live_events, 1, __ATOMIC_RELAXED);
    GIVE(event, new_handle());
}

int cuEventDestroy(handle event) {
    STARTED;
    __atomic_sub_fetch(&live_events, 1, __ATOMIC_RELAXED);
    return OK;
}

int cuEventRecord(handle event, handle stream) {
    IN_CONTEXT;
    return note("record stream=%lu device=%d\n", stream, CURRENT);
}

int cuStreamWaitEvent(handle stream, handle event, unsigned flags) {
    IN_CONTEXT;
    REQUIRE(stream <= 2 || (0x1000 < stream && stream <= last_handle), INVALID_HANDLE);
    return note("wait stream=%lu\n", stream);
}

/* Kernels. */

int cuLibraryLoadData(handle *library, const char *code) {
    STARTED;
    REQUIRE(!memcmp(code, "\177ELF", 4), INVALID_IMAGE);
    GIVE(library, new_handle());
}

int cuLibraryUnload(handle library) { STARTED; return OK; }
int cuLibraryGetKernel(handle *kernel, handle library, const char *name) { STARTED; GIVE(kernel, new_handle()); }
int cuKernelGetAttribute(int *value, int attribute, handle kernel, int device) { STARTED; GIVE(value, 0); }

typedef struct { unsigned grid[3], block[3], shared_bytes; handle stream; } launch;

int cuLaunchKernelEx(const launch *how, handle kernel, void **values, void **extra) {
    IN_CONTEXT;
    unsigned threads = how->block[0] * how->block[1] * how->block[2];
    REQUIRE(0 < threads && threads <= 1024 && 0 < how->grid[0] && how->grid[0] < 1u << 31, INVALID_VALUE);
    for (int k = 0; k < arguments_wanted; k++) memcpy(&arguments[k], values[k], 8);
    return note("launch stream=%lu device=%d\n", how->stream, CURRENT);
}
