#pragma once

#include <coroutine>
#include <exception>
#include <optional>
#include <utility>

namespace smartest {

namespace detail {

template <typename Result>
struct Returns {
  void return_value(Result value) { result = std::move(value); }
  Result take() { return std::move(*result); }
  std::optional<Result> result;
};

template <>
struct Returns<void> {
  void return_void() {}
  void take() {}
};

}  // namespace detail

// A coroutine that starts when awaited. Strategies are Tasks so that each reads as the loop in
// its paper, while the batches of a thousand files still merge into one Ninja run.
template <typename Result = void>
class [[nodiscard]] Task {
 public:
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;

  struct ResumeCaller : std::suspend_always {
    std::coroutine_handle<> await_suspend(Handle done) noexcept { return done.promise().caller; }
  };

  struct promise_type : detail::Returns<Result> {
    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    ResumeCaller final_suspend() noexcept { return {}; }
    void unhandled_exception() { failure = std::current_exception(); }

    std::coroutine_handle<> caller = std::noop_coroutine();
    std::exception_ptr failure;
  };

  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  ~Task() {
    if (handle_) handle_.destroy();
  }

  bool await_ready() const { return handle_.done(); }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> caller) {
    handle_.promise().caller = caller;
    return handle_;
  }
  Result await_resume() {
    if (handle_.promise().failure) std::rethrow_exception(handle_.promise().failure);
    return handle_.promise().take();
  }

 private:
  explicit Task(Handle handle) : handle_(handle) {}
  Handle handle_;
};

}  // namespace smartest
