/* A stand-in for the NVIDIA driver: it answers questions about devices and runs nothing.
 * One source gives both libcuda (nvcuda.dll) and NVML. __init__.py describes the variables. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#define API __declspec(dllexport)
#else
#define API __attribute__((visibility("default")))
#endif

enum { OK = 0, CU_NO_DEVICE = 100, CU_INVALID_DEVICE = 101, CU_NOT_FOUND = 500, CU_NOT_SUPPORTED = 801 };
enum { NVML_INVALID_ARGUMENT = 2, NVML_NO_PERMISSION = 4, NVML_NOT_FOUND = 6, NVML_TOO_SMALL = 7, NVML_LOST = 15 };
enum { MAX_GPUS = 16, MAX_INSTANCES = 7, MAX_DEVICES = MAX_GPUS * MAX_INSTANCES };
enum { MULTIPROCESSORS = 16, CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76, VIRTUAL_MEMORY = 102 };

typedef struct { char name[96]; int major, minor; unsigned long long bytes; } Gpu;
static Gpu gpus[MAX_GPUS];

static const char *setting(const char *name, const char *fallback) {
    const char *value = getenv(name);
    return value ? value : fallback;
}

static int gpu_count(void) {
    static int count = -1;
    if (count >= 0) return count;
    const char *rest = setting("STANDIN_GPUS", "Quadro RTX 6000,7.5,24576");
    int n = 0, used, mib;
    while (n < MAX_GPUS && sscanf(rest, " %95[^,],%d.%d,%d%n", gpus[n].name, &gpus[n].major,
                                  &gpus[n].minor, &mib, &used) == 4) {
        gpus[n++].bytes = (unsigned long long)mib << 20;
        rest += used + (rest[used] == ';');
    }
    return count = n;
}

/* 11020 for 11.2. */
static int as_number(const char *cuda) {
    int major = 0, minor = 0;
    sscanf(cuda, "%d.%d", &major, &minor);
    return major * 1000 + minor * 10;
}

/* The GPU's own number in a list with `;` between GPUs. The last one stands for the rest. */
static int per_gpu(const char *name, int i, const char *fallback) {
    const char *rest = setting(name, fallback);
    for (; i > 0 && strchr(rest, ';'); i--) rest = strchr(rest, ';') + 1;
    return atoi(rest);
}

/* A GPU is known by its number, and a MIG instance by this. */
#define INSTANCE(gpu, instance) (((gpu) + 1) * 100 + (instance))

static void uuid_of(int number, char *uuid, unsigned size) {
    snprintf(uuid, size, "%s-00000000-0000-0000-0000-%012d", number < MAX_GPUS ? "GPU" : "MIG", number);
}

/* ---- CUDA driver API: its devices are whole GPUs and MIG instances ---- */

static int parents[MAX_DEVICES];

/* Only a list of whole UUIDs narrows what CUDA lists. */
static int is_visible(int number) {
    const char *visible = setting("CUDA_VISIBLE_DEVICES", "");
    char uuid[64];
    uuid_of(number, uuid, sizeof uuid);
    return !(strstr(visible, "GPU-") || strstr(visible, "MIG-")) || strstr(visible, uuid);
}

static int cuda_count(void) {
    int count = 0, lists_every_instance = atoi(setting("STANDIN_DRIVER", "460.89")) >= 570;
    for (int i = 0; i < gpu_count(); i++) {
        int instances = per_gpu("STANDIN_MIG", i, "-1");
        if (instances < 0 && is_visible(i)) parents[count++] = i;
        for (int instance = 0; instance < instances; instance++) {
            int is_first_part = instance % per_gpu("STANDIN_MIG_PARTS", i, "1") == 0;
            if (is_visible(i) ? !is_first_part : !is_visible(INSTANCE(i, instance))) continue;
            if (!lists_every_instance) {
                parents[0] = i;
                return 1;
            }
            parents[count++] = i;
        }
    }
    return count;
}

/* Checks CUDA's number for a device, and makes it the number of its GPU. */
#define TO_GPU(index) \
    if ((index) < 0 || (index) >= cuda_count()) return CU_INVALID_DEVICE; \
    index = parents[index]

API int cuInit(unsigned flags) {
#ifdef NOOP_GPU
    divert_tensorflow();
#endif
    int error = atoi(setting("STANDIN_CUINIT_ERROR", "0"));
    const char *visible = setting("CUDA_VISIBLE_DEVICES", "0");
    int hidden = visible[0] == '\0' || visible[0] == '-';
    return error ? error : gpu_count() && !hidden ? OK : CU_NO_DEVICE;
}
API int cuDriverGetVersion(int *version) { *version = as_number(setting("STANDIN_CUDA", "11.2")); return OK; }
API int cuDeviceGetCount(int *count) { *count = cuda_count(); return OK; }
API int cuDeviceGet(int *device, int i) { *device = i; TO_GPU(i); return OK; }
API int cuDeviceGetName(char *name, int size, int i) {
    TO_GPU(i);
    snprintf(name, size, "%s", gpus[i].name);
    return OK;
}
API int cuDeviceGetPCIBusId(char *id, int size, int i) {
    TO_GPU(i);
    snprintf(id, size, "0000:%02x:00.0", i + 1);
    return OK;
}
API int cuDeviceComputeCapability(int *major, int *minor, int i) {
    TO_GPU(i);
    *major = gpus[i].major, *minor = gpus[i].minor;
    return OK;
}
API int cuDeviceTotalMem_v2(size_t *bytes, int i) { TO_GPU(i); *bytes = gpus[i].bytes; return OK; }
API int cuDeviceTotalMem(size_t *bytes, int i) { return cuDeviceTotalMem_v2(bytes, i); }
API int cuDeviceGetProperties(int *properties, int i) {
    static const int values[] = {1024, 1024, 1024, 64, 2147483647, 65535, 65535, 49152, 65536, 32,
                                 2147483647, 65536, 1500000, 512};
    TO_GPU(i);
    memcpy(properties, values, sizeof values);
    return OK;
}
API int cuDeviceGetAttribute(int *value, int attribute, int i) {
    static const int values[128] = {
        [1] = 1024, [2] = 1024, [3] = 1024, [4] = 64,    /* block limits */
        [5] = 2147483647, [6] = 65535, [7] = 65535,      /* grid limits */
        [8] = 49152, [9] = 65536, [10] = 32, [12] = 65536,
        [13] = 1500000,                                  /* clock */
        [36] = 7000000, [37] = 384, [38] = 6291456, [39] = 1024,
        [81] = 65536, [82] = 65536, [97] = 65536, [103] = 1, [106] = 16,
    };
    TO_GPU(i);
    switch (attribute) {
    case MULTIPROCESSORS: *value = per_gpu("STANDIN_MULTIPROCESSORS", i, "72"); break;
    case CAPABILITY_MAJOR: *value = gpus[i].major; break;
    case CAPABILITY_MINOR: *value = gpus[i].minor; break;
    case VIRTUAL_MEMORY: *value = per_gpu("STANDIN_VIRTUAL_MEMORY", i, "1"); break;
    default: *value = attribute >= 0 && attribute < 128 ? values[attribute] : 0;
    }
    return OK;
}
API int cuDeviceCanAccessPeer(int *can, int from, int to) { *can = 0; return OK; }
API int cuGetErrorName(int error, const char **name) {
    *name = error == CU_NO_DEVICE ? "CUDA_ERROR_NO_DEVICE" : error == CU_NOT_FOUND ? "CUDA_ERROR_NOT_FOUND"
          : error == CU_NOT_SUPPORTED ? "CUDA_ERROR_NOT_SUPPORTED"
          : error == 803 ? "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH" : "CUDA_ERROR_UNKNOWN";
    return OK;
}
API int cuGetErrorString(int error, const char **text) { *text = "stand-in driver"; return OK; }
#ifndef NOOP_GPU
API int cuDevicePrimaryCtxRetain(void **context, int i) {
    TO_GPU(i);
    return per_gpu("STANDIN_MPS", i, "0") ? OK : CU_NOT_SUPPORTED;
}
#endif
API int cuCtxCreate_v2(void **context, unsigned flags, int i) { return CU_NOT_SUPPORTED; }

/* ---- NVML: a device handle is its index plus one ---- */

#define INDEX(handle) ((int)(size_t)(handle) - 1)
#define IS_INSTANCE(handle) (INDEX(handle) >= MAX_GPUS)
#define GPU(handle) (IS_INSTANCE(handle) ? INDEX(handle) / 100 - 1 : INDEX(handle))

API int nvmlInitWithFlags(unsigned flags) { return atoi(setting("STANDIN_NVML_ERROR", "0")); }
API int nvmlInit_v2(void) { return nvmlInitWithFlags(0); }
API int nvmlShutdown(void) { return OK; }
API const char *nvmlErrorString(int error) {
    return error == 9 ? "Driver Not Loaded" : error == 18 ? "Driver/library version mismatch" : "Unknown Error";
}
API int nvmlSystemGetDriverVersion(char *version, unsigned size) {
    snprintf(version, size, "%s", setting("STANDIN_DRIVER", "460.89"));
    return OK;
}
API int nvmlSystemGetCudaDriverVersion(int *version) { return cuDriverGetVersion(version); }
API int nvmlSystemGetCudaDriverVersion_v2(int *version) { return cuDriverGetVersion(version); }
API int nvmlDeviceGetCount_v2(int *count) { *count = gpu_count(); return OK; }
API int nvmlDeviceGetHandleByIndex_v2(int i, void **handle) {
    if (i < 0 || i >= gpu_count()) return NVML_INVALID_ARGUMENT;
    if (i == atoi(setting("STANDIN_LOST_GPU", "-1"))) return NVML_LOST;
    if (i == atoi(setting("STANDIN_FORBIDDEN_GPU", "-1"))) return NVML_NO_PERMISSION;
    *handle = (void *)(size_t)(i + 1);
    return OK;
}
API int nvmlDeviceGetName(void *handle, char *name, unsigned size) {
    snprintf(name, size, IS_INSTANCE(handle) ? "%s MIG" : "%s", gpus[GPU(handle)].name);
    return OK;
}
API int nvmlDeviceGetUUID(void *handle, char *uuid, unsigned size) {
    uuid_of(INDEX(handle), uuid, size);
    return OK;
}
API int nvmlDeviceGetCudaComputeCapability(void *handle, int *major, int *minor) {
    *major = gpus[GPU(handle)].major;
    *minor = gpus[GPU(handle)].minor;
    return OK;
}
API int nvmlDeviceGetMemoryInfo(void *handle, unsigned long long *total_free_used) {
    unsigned long long total = gpus[GPU(handle)].bytes;
    unsigned long long used = (unsigned long long)per_gpu("STANDIN_USED_MIB", GPU(handle), "0") << 20;
    if (IS_INSTANCE(handle)) total /= 8;
    if (IS_INSTANCE(handle) && INDEX(handle) % 100) used = 0; /* The other program has the first instance. */
    total_free_used[0] = total, total_free_used[1] = total - used, total_free_used[2] = used;
    return OK;
}
API int nvmlDeviceGetComputeMode(void *handle, int *mode) {
    *mode = per_gpu("STANDIN_COMPUTE_MODE", GPU(handle), "0");
    return OK;
}
API int nvmlDeviceGetComputeRunningProcesses_v3(void *handle, unsigned *count, void *processes) {
    *count = per_gpu("STANDIN_USED_MIB", INDEX(handle), "0") > 0;
    return *count && !processes ? NVML_TOO_SMALL : OK;
}
API int nvmlDeviceGetMigMode(void *handle, int *current, int *pending) {
    *current = *pending = per_gpu("STANDIN_MIG", INDEX(handle), "-1") >= 0;
    return OK;
}
API int nvmlDeviceGetGpuInstanceId(void *handle, int *id) {
    *id = INDEX(handle) % 100 / per_gpu("STANDIN_MIG_PARTS", GPU(handle), "1");
    return OK;
}
API int nvmlDeviceGetMaxMigDeviceCount(void *handle, int *count) { *count = MAX_INSTANCES; return OK; }
API int nvmlDeviceGetMigDeviceHandleByIndex(void *handle, int i, void **instance) {
    *instance = (void *)(size_t)(INSTANCE(INDEX(handle), i) + 1);
    return i < per_gpu("STANDIN_MIG", INDEX(handle), "-1") ? OK : NVML_NOT_FOUND;
}
