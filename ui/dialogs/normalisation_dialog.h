#pragma once

#include <QDialog>

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;
class QSettings;

namespace weedscope::ui {

/// Asks how the pixels of a network from elsewhere are scaled.
class NormalisationDialog : public QDialog {
    Q_OBJECT

public:
    /// Unless it is `required`, the user may leave it to the file.
    NormalisationDialog(const QString& file, bool required, const QString& earlier, QWidget* parent);

    /// As --normalise takes it; empty to follow the file.
    [[nodiscard]] QString normalisation() const;

private:
    void showState();

    QComboBox* m_kinds;
    QLineEdit* m_numbers;
    QLabel* m_formula;
    QPushButton* m_accept;
};

/// What the user last said of a model's file; empty if nothing.
std::string rememberedNormalisation(const QSettings& settings, const QString& file);
void rememberNormalisation(QSettings& settings, const QString& file, const std::string& normalisation);

/// Asks, and remembers the answer, if the model cannot run without one; with `always`, for any network from elsewhere.
/// False if the user cancels.
bool settleNormalisation(QSettings& settings, const QString& file, bool always, QWidget* parent);

} // namespace weedscope::ui
