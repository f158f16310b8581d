#pragma once

#include "storage/project/records.h"

#include <stop_token>

namespace weedscope {

struct LabelledPhoto {
    std::filesystem::path file;
    /// A position in LabelledPhotos::classes.
    int label = 0;
};

struct LabelledPhotos {
    /// In order of class number where the source gives one, and otherwise of name.
    std::vector<std::string> classes;
    std::vector<LabelledPhoto> photos;
    std::vector<Failure> failures;
};

/// Reads a folder of class folders, or a CSV. A CSV's photos are in `images`. If that is empty, they are among the
/// `known` ones, or else beside the CSV, or in a folder there that has its name or is called "images". Throws FileError
/// if nothing can be read, and Cancelled.
LabelledPhotos readLabelledPhotos(const std::filesystem::path& source, const std::filesystem::path& images = {},
                                  const Paths& known = {}, const std::stop_token& stop = {});

/// Gives labels that are class numbers from 0, scientific names or plurals the names of a model's classes. Throws Error
/// if a number is out of range, as all may then be off by one.
void nameClassNumbers(LabelledPhotos& labelled, const std::vector<std::string>& classes);

/// Renumbers the labels to a model's classes, by name or number. Photos of a class that the model lacks become
/// failures.
void matchToClasses(LabelledPhotos& labelled, const std::vector<std::string>& classes);

} // namespace weedscope
