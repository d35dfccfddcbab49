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
enum { MAX_GPUS = 16, MAX_INSTANCES = 7 };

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

static int cuda_version(void) {
    int major = 0, minor = 0;
    sscanf(setting("STANDIN_CUDA", "11.2"), "%d.%d", &major, &minor);
    return major * 1000 + minor * 10;
}

/* The GPU's own number in a list with `;` between GPUs. The last one stands for the rest. */
static int per_gpu(const char *name, int i, const char *fallback) {
    const char *rest = setting(name, fallback);
    for (; i > 0 && strchr(rest, ';'); i--) rest = strchr(rest, ';') + 1;
    return atoi(rest);
}

/* Only a list of whole UUIDs narrows what CUDA counts. */
static int cuda_count(void) {
    const char *visible = setting("CUDA_VISIBLE_DEVICES", "");
    int count = 0;
    while ((visible = strstr(visible, "GPU-"))) count++, visible++;
    return count ? count : per_gpu("STANDIN_MIG", 0, "-1") > 0 ? 1 : gpu_count();
}

#define CHECK(index, error) if ((index) < 0 || (index) >= gpu_count()) return error

/* ---- CUDA driver API ---- */

API int cuInit(unsigned flags) {
    int error = atoi(setting("STANDIN_CUINIT_ERROR", "0"));
    const char *visible = setting("CUDA_VISIBLE_DEVICES", "0");
    int hidden = visible[0] == '\0' || visible[0] == '-';
    return error ? error : gpu_count() && !hidden ? OK : CU_NO_DEVICE;
}
API int cuDriverGetVersion(int *version) { *version = cuda_version(); return OK; }
API int cuDeviceGetCount(int *count) { *count = cuda_count(); return OK; }
API int cuDeviceGet(int *device, int i) { CHECK(i, CU_INVALID_DEVICE); *device = i; return OK; }
API int cuDeviceGetName(char *name, int size, int i) {
    CHECK(i, CU_INVALID_DEVICE);
    snprintf(name, size, "%s", gpus[i].name);
    return OK;
}
API int cuDeviceGetPCIBusId(char *id, int size, int i) {
    CHECK(i, CU_INVALID_DEVICE);
    snprintf(id, size, "0000:%02x:00.0", i + 1);
    return OK;
}
API int cuDeviceComputeCapability(int *major, int *minor, int i) {
    CHECK(i, CU_INVALID_DEVICE);
    *major = gpus[i].major, *minor = gpus[i].minor;
    return OK;
}
API int cuDeviceTotalMem_v2(size_t *bytes, int i) { CHECK(i, CU_INVALID_DEVICE); *bytes = gpus[i].bytes; return OK; }
API int cuDeviceTotalMem(size_t *bytes, int i) { return cuDeviceTotalMem_v2(bytes, i); }
API int cuDeviceGetProperties(int *properties, int i) {
    static const int values[] = {1024, 1024, 1024, 64, 2147483647, 65535, 65535, 49152, 65536, 32,
                                 2147483647, 65536, 1500000, 512};
    CHECK(i, CU_INVALID_DEVICE);
    memcpy(properties, values, sizeof values);
    return OK;
}
API int cuDeviceGetAttribute(int *value, int attribute, int i) {
    static const int values[128] = {
        [1] = 1024, [2] = 1024, [3] = 1024, [4] = 64,    /* block limits */
        [5] = 2147483647, [6] = 65535, [7] = 65535,      /* grid limits */
        [8] = 49152, [9] = 65536, [10] = 32, [12] = 65536,
        [13] = 1500000, [16] = 72,                       /* clock, multiprocessors */
        [36] = 7000000, [37] = 384, [38] = 6291456, [39] = 1024,
        [81] = 65536, [82] = 65536, [97] = 65536,
    };
    CHECK(i, CU_INVALID_DEVICE);
    *value = attribute == 75 ? gpus[i].major : attribute == 76 ? gpus[i].minor
           : attribute >= 0 && attribute < 128 ? values[attribute] : 0;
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
API int cuDevicePrimaryCtxRetain(void **context, int i) { return CU_NOT_SUPPORTED; }
API int cuCtxCreate_v2(void **context, unsigned flags, int i) { return CU_NOT_SUPPORTED; }

/* ---- NVML: a device handle is its index plus one ---- */

#define INDEX(handle) ((int)(size_t)(handle) - 1)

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
    CHECK(i, NVML_INVALID_ARGUMENT);
    if (i == atoi(setting("STANDIN_LOST_GPU", "-1"))) return NVML_LOST;
    if (i == atoi(setting("STANDIN_FORBIDDEN_GPU", "-1"))) return NVML_NO_PERMISSION;
    *handle = (void *)(size_t)(i + 1);
    return OK;
}
API int nvmlDeviceGetName(void *handle, char *name, unsigned size) {
    return cuDeviceGetName(name, size, INDEX(handle)) ? NVML_INVALID_ARGUMENT : OK;
}
API int nvmlDeviceGetUUID(void *handle, char *uuid, unsigned size) {
    snprintf(uuid, size, "%s-00000000-0000-0000-0000-%012d", INDEX(handle) < MAX_GPUS ? "GPU" : "MIG", INDEX(handle));
    return OK;
}
API int nvmlDeviceGetCudaComputeCapability(void *handle, int *major, int *minor) {
    return cuDeviceComputeCapability(major, minor, INDEX(handle)) ? NVML_INVALID_ARGUMENT : OK;
}
API int nvmlDeviceGetMemoryInfo(void *handle, unsigned long long *total_free_used) {
    CHECK(INDEX(handle), NVML_INVALID_ARGUMENT);
    unsigned long long total = gpus[INDEX(handle)].bytes;
    unsigned long long used = (unsigned long long)per_gpu("STANDIN_USED_MIB", INDEX(handle), "0") << 20;
    total_free_used[0] = total, total_free_used[1] = total - used, total_free_used[2] = used;
    return OK;
}
API int nvmlDeviceGetComputeMode(void *handle, int *mode) {
    *mode = per_gpu("STANDIN_COMPUTE_MODE", INDEX(handle), "0");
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
API int nvmlDeviceGetMaxMigDeviceCount(void *handle, int *count) { *count = MAX_INSTANCES; return OK; }
API int nvmlDeviceGetMigDeviceHandleByIndex(void *handle, int i, void **instance) {
    *instance = (void *)((size_t)handle * 100 + i + 1);
    return i < per_gpu("STANDIN_MIG", INDEX(handle), "-1") ? OK : NVML_NOT_FOUND;
}
