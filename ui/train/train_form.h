#pragma once

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;
class QRadioButton;
class QSettings;

namespace weedscope::ui {

class AdvancedOptions;
class DataChooser;
class ModelList;
class Session;
class Training;

/// The choices for the next training, as the arguments of `weedscope train`.
class TrainForm : public QWidget {
    Q_OBJECT

public:
    TrainForm(Session& session, const ModelList& models, const Training& training, QSettings& settings);

    [[nodiscard]] QStringList arguments() const;

Q_SIGNALS:
    void startWanted();

private:
    QWidget* makeChoices();
    void listArchitectures();
    void listModels();
    void offerUnusedName();
    [[nodiscard]] QString name() const;
    /// Why it cannot start, apart from the photos; or empty.
    [[nodiscard]] QString obstacle() const;
    void showState();

    const ModelList& m_modelList;
    const Training& m_training;
    DataChooser* m_data;
    QRadioButton* m_fineTune;
    QComboBox* m_models;
    QComboBox* m_architectures;
    QLabel* m_about;
    QLineEdit* m_name;
    AdvancedOptions* m_advanced;
    QPlainTextEdit* m_command;
    QLabel* m_obstacle;
    QPushButton* m_start;
};

} // namespace weedscope::ui
