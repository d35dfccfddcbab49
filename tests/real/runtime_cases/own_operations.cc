// A project's own operation, under a name that TensorFlow 2 later gave to another: this one adds.
#include "tensorflow/core/framework/op.h"
#include "tensorflow/core/framework/op_kernel.h"

using namespace tensorflow;

REGISTER_OP("Xlog1py").Input("x: float").Input("y: float").Output("z: float");

struct Sum : OpKernel {
  using OpKernel::OpKernel;
  void Compute(OpKernelContext* context) override {
    Tensor* sum;
    OP_REQUIRES_OK(context, context->allocate_output(0, context->input(0).shape(), &sum));
    sum->flat<float>() = context->input(0).flat<float>() + context->input(1).flat<float>();
  }
};

REGISTER_KERNEL_BUILDER(Name("Xlog1py").Device(DEVICE_CPU), Sum);

REGISTER_OP("OnlyOnGpus").Input("x: float").Input("y: float").Output("z: float");
REGISTER_KERNEL_BUILDER(Name("OnlyOnGpus").Device(DEVICE_GPU), Sum);
