#pragma once

#include "engine/model/model.h"

// Any of the files that weedscope runs: its own, QONNX and float classifiers.
namespace weedscope {

/// `normalisation` is as the user stated it, or empty. The hash of a QONNX file is that of its conversion. Throws
/// FileError.
ModelFile loadModel(const std::filesystem::path& file, const std::string& normalisation);

/// The same, of a file that need not have been written yet.
ModelFile modelFromBytes(const std::filesystem::path& file, std::string bytes, const std::string& normalisation = {});

/// Whether the user may or must say how pixels are scaled.
enum class NormalisationNeed : std::uint8_t { None, Optional, Required };

/// None for a file that cannot be read.
NormalisationNeed normalisationNeedOf(const std::filesystem::path& file);

/// An integer model in our own format, with the file's hash: what a server is given. Throws FileError.
std::string servedBytes(const ModelFile& file);

} // namespace weedscope
