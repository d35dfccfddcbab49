/* The stand-in driver as a GPU that holds memory and copies it, and whose kernels do nothing.
 * Here are only the calls that must give an answer. Every other succeeds: see divert.c. */
#define _GNU_SOURCE
#include <stdint.h>
#include <sys/mman.h>

#define NOOP_GPU
void divert_tensorflow(void);
#include "driver.c"

#define ALSO(name, original) API __typeof__(original) name __attribute__((alias(#original)));

/* ---- Handles ---- */

static int new_handle(void **handle) {
    static intptr_t last = 0x1000;
    *handle = (void *)__sync_add_and_fetch(&last, 16);
    return OK;
}
#define CREATES(name) ALSO(name, new_handle)
CREATES(cuStreamCreate) CREATES(cuStreamCreateWithPriority) CREATES(cuEventCreate)
CREATES(cuModuleLoadFatBinary) CREATES(cuModuleLoadData) CREATES(cuModuleLoadDataEx) CREATES(cuModuleGetFunction)
CREATES(cuGraphCreate) CREATES(cuGraphInstantiate) CREATES(cuGraphInstantiate_v2) CREATES(cuGraphInstantiateWithFlags)
CREATES(cuGraphAddKernelNode) CREATES(cuGraphAddKernelNode_v2) CREATES(cuGraphAddMemcpyNode)
CREATES(cuGraphAddMemsetNode) CREATES(cuGraphAddEmptyNode) CREATES(cuGraphAddChildGraphNode)
CREATES(cuGraphAddNode) CREATES(cuGraphAddNode_v2) CREATES(cuMemCreate) CREATES(cuMemRetainAllocationHandle)
CREATES(cudaGetFuncBySymbol) CREATES(cublasCreate_v2) CREATES(cublasLtCreate) CREATES(cusolverDnCreate)
CREATES(cudnnCreate) CREATES(cudnnCreateTensorDescriptor) CREATES(cudnnCreateFilterDescriptor)
CREATES(cudnnCreateConvolutionDescriptor) CREATES(cudnnCreateActivationDescriptor) CREATES(cudnnCreateRNNDescriptor)
CREATES(cudnnCreateDropoutDescriptor) CREATES(cudnnCreateRNNDataDescriptor)

API void *__cudaRegisterFatBinary(void *code) { return calloc(1, 8); }
API const char *cudaGetErrorString(int error) { return "no-op GPU"; }
ALSO(cudaGetErrorName, cudaGetErrorString)

/* ---- Devices and contexts: a context is its device's number plus CONTEXT ---- */

enum { CONTEXT = 0x100 };
static __thread intptr_t current;

static int device_of(intptr_t context) { return context ? context - CONTEXT : 0; }

ALSO(cudaDriverGetVersion, cuDriverGetVersion)
ALSO(cudaGetDeviceCount, cuDeviceGetCount)
ALSO(cudaDeviceGetAttribute, cuDeviceGetAttribute)
ALSO(cudaDeviceCanAccessPeer, cuDeviceCanAccessPeer)
API int cudaRuntimeGetVersion(int *version) { *version = as_number(setting("STANDIN_RUNTIME", "11.2")); return OK; }
API int cuDevicePrimaryCtxGetState(int i, unsigned *flags, int *active) { *flags = *active = 0; return OK; }
API int cuDevicePrimaryCtxRetain(intptr_t *context, int i) { *context = CONTEXT + i; return OK; }
API int cuCtxGetCurrent(intptr_t *context) { *context = current; return OK; }
API int cuCtxSetCurrent(intptr_t context) { current = context; return OK; }
API int cuCtxGetDevice(int *device) { *device = device_of(current); return OK; }
ALSO(cudaGetDevice, cuCtxGetDevice)
API int cudaSetDevice(int i) { return cuCtxSetCurrent(CONTEXT + i); }

/* cudaDeviceProp as CUDA 10 to 12 lay it out, as far as TensorFlow reads it. */
typedef struct {
    char name[288];
    size_t memory, shared_memory;
    int registers, warp;
    size_t pitch;
    int threads, block[3], grid[3], clock;
    size_t constant_memory;
    int major, minor;
    char unread[20];
    int multiprocessors;
    char unread_too[208];
    int limits[10];
    size_t shared_memory_per_multiprocessor;
} Properties;

API int cudaGetDeviceProperties(Properties *properties, int i) {
    TO_GPU(i);
    *properties = (Properties){
        .memory = gpus[i].bytes, .shared_memory = 49152, .registers = 65536, .warp = 32, .pitch = INT32_MAX,
        .threads = 1024, .block = {1024, 1024, 64}, .grid = {INT32_MAX, 65535, 65535}, .clock = 1500000,
        .major = gpus[i].major, .minor = gpus[i].minor, .multiprocessors = 72,
        .limits = {[0 ... 7] = 1024}, .shared_memory_per_multiprocessor = 65536,
    };
    strcpy(properties->name, gpus[i].name);
    return OK;
}
ALSO(cudaGetDeviceProperties_v2, cudaGetDeviceProperties)

/* ---- Memory: the host's own, which costs nothing until it is written ---- */

typedef struct { char *start; size_t size; intptr_t context; } Allocation;
static Allocation allocations[1 << 16];
static int allocation_count;

static const Allocation *holding(const char *address) {
    for (const Allocation *item = allocations; item < allocations + allocation_count; item++)
        if (address >= item->start && address < item->start + item->size) return item;
    return NULL;
}

API int cuMemHostAlloc(char **address, size_t size) {
    *address = mmap(NULL, size ? size : 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return OK;
}
ALSO(cudaHostAlloc, cuMemHostAlloc)

API int cuMemAlloc_v2(char **address, size_t size) {
    cuMemHostAlloc(address, size);
    allocations[__sync_fetch_and_add(&allocation_count, 1)] = (Allocation){*address, size, current};
    return OK;
}
ALSO(cudaMalloc, cuMemAlloc_v2)

enum { GRANULE = 2 << 20 };
API int cuMemGetAllocationGranularity(size_t *size) { *size = GRANULE; return OK; }
API int cuMemAddressReserve(char **address, size_t size) {
    cuMemAlloc_v2(address, size + GRANULE);
    *address += -(uintptr_t)*address % GRANULE;
    return OK;
}

API int cuMemGetInfo_v2(size_t *available, size_t *total) {
    cuDeviceTotalMem_v2(total, device_of(current));
    *available = *total - (500 << 20);
    return OK;
}
ALSO(cudaMemGetInfo, cuMemGetInfo_v2)

API int cuModuleGetGlobal_v2(char **address, size_t *size) {
    if (size) *size = 1 << 16;
    return cuMemAlloc_v2(address, 1 << 16);
}

API int cuMemGetAddressRange_v2(char **start, size_t *size, char *address) {
    const Allocation *item = holding(address);
    if (!item) return CU_NOT_FOUND;
    if (start) *start = item->start;
    if (size) *size = item->size;
    return OK;
}

enum { ON_HOST = 1, ON_DEVICE = 2 };
API int cuPointerGetAttribute(void *value, int attribute, char *address) {
    enum { OWNING_CONTEXT = 1, MEMORY_TYPE = 2, DEVICE = 9 };
    const Allocation *item = holding(address);
    if (attribute == OWNING_CONTEXT) *(intptr_t *)value = item ? item->context : current;
    if (attribute == MEMORY_TYPE) *(int *)value = item ? ON_DEVICE : ON_HOST;
    if (attribute == DEVICE) *(int *)value = item ? device_of(item->context) : 0;
    return OK;
}

API int cudaPointerGetAttributes(int *attributes, char *address) {
    const Allocation *item = holding(address);
    int runtime;
    cudaRuntimeGetVersion(&runtime);
    if (!item) return runtime == 10000 ? 11 : 1; /* "Invalid value" was renumbered in CUDA 10.1. */
    attributes[0] = attributes[1] = ON_DEVICE;
    attributes[2] = device_of(item->context);
    return OK;
}

static int copy(void *to, void *from, size_t size) { memmove(to, from, size); return OK; }
ALSO(cuMemcpyHtoD_v2, copy) ALSO(cuMemcpyDtoH_v2, copy) ALSO(cuMemcpyDtoD_v2, copy)
ALSO(cuMemcpyHtoDAsync_v2, copy) ALSO(cuMemcpyDtoHAsync_v2, copy) ALSO(cuMemcpyDtoDAsync_v2, copy)
ALSO(cuMemcpyAsync, copy) ALSO(cudaMemcpy, copy) ALSO(cudaMemcpyAsync, copy)
API int cuMemcpyPeerAsync(void *to, void *to_context, void *from, void *from_context, size_t size) {
    return copy(to, from, size);
}

static int fill_bytes(void *to, int value, size_t size) { memset(to, value, size); return OK; }
ALSO(cuMemsetD8_v2, fill_bytes) ALSO(cuMemsetD8Async, fill_bytes)
ALSO(cudaMemset, fill_bytes) ALSO(cudaMemsetAsync, fill_bytes)

API int cuMemsetD32_v2(unsigned *to, unsigned value, size_t count) {
    for (size_t i = 0; i < count; i++) to[i] = value;
    return OK;
}
ALSO(cuMemsetD32Async, cuMemsetD32_v2)

/* ---- Streams and kernels: all work is done as soon as it is asked for ---- */

static int answer_zero(void *subject, int *value) { *value = 0; return OK; }
ALSO(cuStreamIsCapturing, answer_zero)
ALSO(cublasGetPointerMode_v2, answer_zero)
ALSO(cublasGetMathMode, answer_zero)

static __thread void *capturing;
API int cuStreamBeginCaptureToGraph(void *stream, void *graph) { capturing = graph; return OK; }
API int cuStreamBeginCapture_v2(void *stream) { return new_handle(&capturing); }
API int cuStreamEndCapture(void *stream, void **graph) { *graph = capturing; return OK; }
API int cuGraphGetNodes(void *graph, void **nodes, size_t *count) {
    *count = 1;
    return nodes ? new_handle(nodes) : OK;
}
ALSO(cuGraphGetRootNodes, cuGraphGetNodes)

API int cuStreamAddCallback(void *stream, void (*callback)(void *, int, void *), void *data) {
    callback(stream, OK, data);
    return OK;
}
API int cuLaunchHostFunc(void *stream, void (*callback)(void *), void *data) { callback(data); return OK; }
API int cuCtxGetStreamPriorityRange(int *least, int *greatest) {
    if (least) *least = 0;
    if (greatest) *greatest = -1;
    return OK;
}
ALSO(cudaDeviceGetStreamPriorityRange, cuCtxGetStreamPriorityRange)
API int cuEventElapsedTime(float *milliseconds) { *milliseconds = 1; return OK; }
ALSO(cuEventElapsedTime_v2, cuEventElapsedTime)

API int cuFuncGetAttribute(int *value, int attribute) { *value = attribute == 0 ? 1024 : 0; return OK; }
API int cudaFuncGetAttributes(int *attributes) {
    static const int values[12] = {[6] = 1024, 32, 70, 70}; /* threads, registers, PTX and binary versions */
    memcpy(attributes, values, sizeof values);
    return OK;
}
static int two_blocks(int *blocks) { *blocks = 2; return OK; }
ALSO(cuOccupancyMaxActiveBlocksPerMultiprocessor, two_blocks)
ALSO(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, two_blocks)
ALSO(cudaOccupancyMaxActiveBlocksPerMultiprocessor, two_blocks)
ALSO(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, two_blocks)

/* ---- cuBLAS, cuSOLVER and cuDNN ---- */

typedef void *Any; /* an argument that is not read */

API int cublasGetVersion_v2(Any handle, int *version) { *version = 120500; return OK; }

CREATES(cublasLtMatmulDescCreate) CREATES(cublasLtMatrixLayoutCreate) CREATES(cublasLtMatmulPreferenceCreate)
API int cublasLtMatmulAlgoGetHeuristic(Any, Any, Any, Any, Any, Any, Any, Any, void *results, int *count) {
    memset(results, 0, 96); /* one algorithm, which needs no workspace */
    *count = 1;
    return OK;
}

/* Keras's orthogonal initialiser takes a QR decomposition. */
API int cusolverDnSgeqrf_bufferSize(Any, Any, Any, Any, Any, int *size) { *size = 64; return OK; }
API int cusolverDnSgeqrf(Any, Any, Any, Any, Any, Any, Any, Any, int *fault) { *fault = 0; return OK; }
API int cusolverDnSorgqr_bufferSize(Any, Any, Any, Any, Any, Any, Any, int *size) { *size = 64; return OK; }
API int cusolverDnSorgqr(Any, Any, Any, Any, Any, Any, Any, Any, Any, int *fault) { *fault = 0; return OK; }
API int cusolverDnSormqr_bufferSize(Any, Any, Any, Any, Any, Any, Any, Any, Any, Any, Any, int *size) {
    *size = 64;
    return OK;
}
API int cusolverDnSormqr(Any, Any, Any, Any, Any, Any, Any, Any, Any, Any, Any, Any, Any, int *fault) {
    *fault = 0;
    return OK;
}

static int no_workspace(Any, Any, Any, Any, Any, Any, size_t *size) { *size = 0; return OK; }
ALSO(cudnnGetConvolutionForwardWorkspaceSize, no_workspace)
ALSO(cudnnGetConvolutionBackwardDataWorkspaceSize, no_workspace)
ALSO(cudnnGetConvolutionBackwardFilterWorkspaceSize, no_workspace)

static int any_algorithm(Any, Any, Any, Any, Any, Any, Any, int *algorithm) { *algorithm = 1; return OK; }
ALSO(cudnnGetConvolutionForwardAlgorithm, any_algorithm)
ALSO(cudnnGetConvolutionBackwardDataAlgorithm, any_algorithm)
ALSO(cudnnGetConvolutionBackwardFilterAlgorithm, any_algorithm)

static int *math_type(intptr_t descriptor) {
    static int types[1 << 20];
    return &types[descriptor / 16 % (1 << 20)];
}
API int cudnnSetConvolutionMathType(intptr_t descriptor, int type) { *math_type(descriptor) = type; return OK; }
API int cudnnGetConvolutionMathType(intptr_t descriptor, int *type) { *type = *math_type(descriptor); return OK; }

/* TensorFlow checks these against the layer, so they are those of the `lstm` stage. */
enum { LSTM_INPUTS = 8, LSTM_UNITS = 16, LSTM_BYTES = 4 * 4 * LSTM_UNITS * (LSTM_INPUTS + LSTM_UNITS + 2) };
API int cudnnGetRNNDescriptor(Any, Any, int *units) { *units = LSTM_UNITS; return OK; }
ALSO(cudnnGetRNNDescriptor_v6, cudnnGetRNNDescriptor)
API int cudnnGetRNNProjectionLayers(Any, Any, int *recurrent, int *output) {
    *recurrent = LSTM_UNITS;
    *output = 0;
    return OK;
}
API int cudnnGetRNNParamsSize(Any, Any, Any, size_t *size) { *size = LSTM_BYTES; return OK; }

/* With cuDNN 9's calls the layer is remembered, since TensorFlow 1's layers ask where each of their weights lies. */
typedef struct { int gates, directions, inputs, units, layers; } Recurrent;
typedef struct { Recurrent layer; int elements; } Described;

static Described *described(intptr_t descriptor) {
    static Described all[1 << 20];
    return &all[descriptor / 16 % (1 << 20)];
}

API int cudnnSetRNNDescriptor_v8(intptr_t descriptor, Any, int cell, Any, int both_ways, Any, Any, Any, Any,
                                 int inputs, int units, Any, int layers) {
    static const int gates[] = {1, 1, 4, 3}; /* ReLU, tanh, LSTM, GRU */
    described(descriptor)->layer = (Recurrent){gates[cell], both_ways + 1, inputs, units, layers};
    return OK;
}

API int cudnnGetRNNDescriptor_v8(intptr_t descriptor, Any, Any, Any, Any, Any, Any, Any, Any, Any,
                                 int *units, int *projected) {
    *units = *projected = described(descriptor)->layer.units;
    return OK;
}

/* Each direction of each layer counts as a part. */
static int inputs_of(Recurrent layer, int part) {
    return part < layer.directions ? layer.inputs : layer.units * layer.directions;
}

API int cudnnGetRNNWeightSpaceSize(Any, intptr_t descriptor, size_t *size) {
    Recurrent layer = described(descriptor)->layer;
    *size = layer.layers ? 0 : LSTM_BYTES;
    for (int part = 0; part < layer.layers * layer.directions; part++)
        *size += sizeof(float) * layer.gates * layer.units * (inputs_of(layer, part) + layer.units + 2);
    return OK;
}

API int cudnnGetRNNWeightParams(Any, intptr_t descriptor, int part, Any, void *space, int matrix,
                                intptr_t weights, void **weights_at, intptr_t biases, void **biases_at) {
    Recurrent layer = described(descriptor)->layer;
    int columns = matrix < layer.gates ? inputs_of(layer, part) : layer.units;
    if (weights) described(weights)->elements = layer.units * columns;
    if (biases) described(biases)->elements = layer.units;
    if (weights_at) *weights_at = space;
    if (biases_at) *biases_at = space;
    return OK;
}

API int cudnnDropoutGetStatesSize(Any, size_t *size) { *size = 256; return OK; }
API int cudnnGetRNNWorkspaceSize(Any, Any, Any, Any, size_t *size) { *size = 256; return OK; }
ALSO(cudnnGetRNNTrainingReserveSize, cudnnGetRNNWorkspaceSize)
API int cudnnGetRNNTempSpaceSizes(Any, Any, Any, Any, size_t *work, size_t *reserve) {
    *work = 256;
    if (reserve) *reserve = 256;
    return OK;
}

API int cudnnGetFilterNdDescriptor(Any, Any, int *type, int *format, int *rank, int *sizes) {
    *type = *format = 0;
    *rank = 3;
    sizes[0] = sizes[1] = sizes[2] = 1;
    return OK;
}
API int cudnnGetTensorNdDescriptor(intptr_t descriptor, Any, int *type, int *rank, int *sizes, int *strides) {
    *type = 0;
    *rank = 3;
    for (int i = 0; i < 3; i++) sizes[i] = strides[i] = 1;
    if (described(descriptor)->elements) sizes[0] = described(descriptor)->elements;
    return OK;
}

/* cuDNN's graph interface: its heuristics give one engine, which has no options and needs no workspace. */
API int cudnnBackendCreateDescriptor(int kind, void **descriptor) { return new_handle(descriptor); }
API int cudnnBackendGetAttribute(Any, int name, int type, int64_t wanted, int64_t *count, void *values) {
    enum { HEURISTIC_RESULTS = 202, KNOB_CHOICES = 302, KNOB_INFO = 1303, LAYOUT_INFO = 1304 };
    enum { INTEGER = 3, DESCRIPTOR = 15 };
    int is_option = name == KNOB_CHOICES || name == KNOB_INFO || name == LAYOUT_INFO;
    if (count) *count = name == HEURISTIC_RESULTS || type == INTEGER || (type == DESCRIPTOR && !is_option);
    if (values && wanted && type == INTEGER) *(int64_t *)values = 0;
    return OK;
}
