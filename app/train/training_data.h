#pragma once

#include "app/train/train.h"
#include "storage/labels/reviewed_photos.h"

namespace weedscope {

struct TrainingData {
    std::vector<std::string> classes;
    /// One for each photo of the set, with the hash and the time that its file turned out to have.
    std::vector<ReviewedPhoto> examples;
    training::PhotoSet photos;
    std::size_t failures = 0;
};

/// Reads examples into memory at a size, naming those that fail on standard error. The classes are left empty.
TrainingData loadExamples(std::vector<ReviewedPhoto> examples, Size size, const TrainOptions& options);

/// Of class folders, a CSV or a project's reviews. Throws FileError if they are too few or too many to train on.
TrainingData loadTrainingData(const TrainOptions& options, int side);

/// Every picture in the folder of strangers, if the options name one.
TrainingData loadStrangers(const TrainOptions& options, int side);

training::Split splitOf(const TrainingData& data, const TrainOptions& options);

} // namespace weedscope
