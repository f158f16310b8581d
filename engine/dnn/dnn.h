#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

// The interface of weedscope_dnn.so, the only part that links OpenCV DNN. Faults are thrown as Error.
namespace weedscope::dnn {

/// One loaded copy of a network, for one thread at a time.
class Net {
public:
    Net() = default;
    virtual ~Net() = default;
    Net(const Net&) = delete;
    Net& operator=(const Net&) = delete;

    virtual std::vector<float> run(std::span<float> input, const std::vector<int>& dimensions) = 0;
};

/// OpenCL's handles. With none, the network runs on the processor.
struct OpenClTarget {
    std::string platformName;
    void* platform = nullptr;
    void* context = nullptr;
    void* device = nullptr;
};

struct Module {
    const char* version;
    std::unique_ptr<Net> (*load)(const std::string& onnx, const OpenClTarget& target);
};

} // namespace weedscope::dnn
