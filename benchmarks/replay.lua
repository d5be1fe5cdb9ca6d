-- For wrk: sends a file's requests in turn, and counts the replies that end in a receipt.
local requests, sent, threads = {}, 0, {}
results = 0

function setup(thread) threads[#threads + 1] = thread end

function init(arguments)
  for each in io.open(arguments[1], 'rb'):read('*a'):gmatch('[^\1]+') do requests[#requests + 1] = each end
end

function request()
  sent = sent + 1
  return requests[(sent - 1) % #requests + 1]
end

function response(status, _, body)
  if status == 200 and body:find(' #%w+\n') then results = results + 1 end
end

function done(summary)
  print('measured', summary.requests, threads[1]:get('results'), summary.duration)
end
