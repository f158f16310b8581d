#pragma once

#include "engine/spray/spray_settings.h"

#include <QDialog>

class QFormLayout;
class QLabel;

namespace weedscope::ui {

/// The rig and the broker as last accepted. Spraying itself is always off.
SpraySettings rememberedSpraySettings();

/// It can be accepted only with settings that checkSpraySettings passes, and then remembers them.
class SprayDialog : public QDialog {
    Q_OBJECT

public:
    /// `classes` are the model's.
    SprayDialog(SpraySettings settings, std::vector<std::string> classes, QWidget* parent = nullptr);

    [[nodiscard]] const SpraySettings& settings() const { return m_settings; }
    void accept() override;

private:
    void addSpecies(QFormLayout& form);
    void addRig(QFormLayout& form);
    void addOutputs(QFormLayout& form);

    SpraySettings m_settings;
    std::vector<std::string> m_classes;
    QLabel* m_problem;
};

} // namespace weedscope::ui
