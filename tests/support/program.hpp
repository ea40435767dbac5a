#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "support/scratch.hpp"

// Tests that include this link cairn_test_program, which defines CAIRN_PROGRAM and CAIRN_MPIEXEC.

namespace cairn {

struct ProgramResult {
  int status = 0;  ///< 128 plus the signal, if one ended the program
  std::string out;
  std::string err;
};

/// A program that runs beside the test, with its output captured.
class Process {
 public:
  /// `words` are the program and its arguments. No shell reads them.
  explicit Process(std::vector<std::string> words) {
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);

    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    constexpr int create = O_WRONLY | O_CREAT;
    constexpr mode_t mode = S_IRUSR | S_IWUSR;
    posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, (logs_ / "out").c_str(), create,
                                     mode);
    posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, (logs_ / "err").c_str(), create,
                                     mode);
    const int error = posix_spawnp(&id_, arguments[0], &streams, nullptr, arguments.data(),
                                   environment_outside_mpi().data());
    posix_spawn_file_actions_destroy(&streams);
    if (error != 0) throw std::runtime_error("cannot start " + words[0]);
  }

  [[nodiscard]] pid_t id() const { return id_; }

  /// Waits for the program to end. Call it once.
  [[nodiscard]] ProgramResult wait() const {
    int status = 0;
    waitpid(id_, &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
            read_file(logs_ / "out"), read_file(logs_ / "err")};
  }

 private:
  /// The test is an MPI job itself, which the program must not try to join.
  static std::vector<char*> environment_outside_mpi() {
    std::vector<char*> variables;
    for (char** variable = environ; *variable != nullptr; ++variable) {
      const std::string_view text = *variable;
      if (!text.starts_with("OMPI_") && !text.starts_with("PMIX_")) variables.push_back(*variable);
    }
    variables.push_back(nullptr);
    return variables;
  }

  Scratch logs_;
  pid_t id_ = 0;
};

/// The words that run cairn with `arguments`: alone on one rank, and under mpirun on more.
inline std::vector<std::string> cairn_command(std::vector<std::string> arguments, int ranks = 1) {
  arguments.insert(arguments.begin(), CAIRN_PROGRAM);
  if (ranks > 1) {
    arguments.insert(arguments.begin(), {CAIRN_MPIEXEC, "--allow-run-as-root", "--oversubscribe",
                                         "--bind-to", "none", "-np", std::to_string(ranks)});
  }
  return arguments;
}

/// Runs cairn to its end.
inline ProgramResult run_cairn(const std::vector<std::string>& arguments, int ranks = 1) {
  return Process(cairn_command(arguments, ranks)).wait();
}

}  // namespace cairn
