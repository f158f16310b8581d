#pragma once

namespace onnx {
class GraphProto;
class ModelProto;
} // namespace onnx

// What OpenCV DNN can read.
namespace weedscope {

/// Throws an Error that names the first node that it lacks, or that reads what is not there. OpenCV itself would trust
/// the file.
void checkFloatGraph(const onnx::GraphProto& graph);

/// Turns newer spellings into the older ones that OpenCV 4.6 knows.
void respellForOpenCv(onnx::ModelProto& proto);

} // namespace weedscope
