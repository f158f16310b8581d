#pragma once

#include "engine/imaging/photo.h"

#include <memory>

namespace weedscope {

/// Writes H.264 into an .mp4 or .mkv file, in pieces of about a second, so that what was written plays even after a
/// crash. For one thread at a time. Throws FileError, also when the disk is full.
class VideoWriter {
public:
    /// Makes the file, in place of any that is there.
    explicit VideoWriter(const std::filesystem::path& file);
    /// Finishes it if that was not done, and keeps quiet about errors.
    ~VideoWriter();

    /// The first image sets the video's size, and others are scaled to it. `seconds` is from any start; a frame that
    /// is no later than the last is shown just after it.
    void write(const Image& image, double seconds);
    /// A video with no frames is removed.
    void finish();

private:
    struct Writing;

    std::unique_ptr<Writing> m_writing;
};

} // namespace weedscope
